"""The word rules that the views of format-1 models were made with.

They are frozen: those models must keep their scores. Only the loader of models imports this folder.
"""
