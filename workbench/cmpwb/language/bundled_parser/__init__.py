"""The bundled Stanza models, run by onnxruntime from Stanza's own files.

Importing torch and Stanza takes seconds, and they spend most of their time outside the networks.
Each file here does the sums of one of Stanza's processors, for the settings in
`scripts/build_parser.py`. Only sentences of one length run together, with no padding and no sum
in common, so a sentence's neighbours cannot change its parse.
"""
