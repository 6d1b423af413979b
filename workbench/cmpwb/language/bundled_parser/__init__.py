"""The bundled Stanza models, run by onnxruntime from Stanza's own files.

Importing torch and Stanza takes seconds, and they spend most of their time outside the networks.
Each file here does the sums of one of Stanza's processors, for the settings in
`scripts/build_parser.py`. A sentence is run alone, so its neighbours cannot change its parse.
"""
