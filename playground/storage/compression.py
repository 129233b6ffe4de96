"""Bytes as short text for an address: deflated against a dictionary, and in URL-safe base 64."""

import base64
import zlib

_MOST_UNPACKED = 2_000_000
# What most links say. Every setting is still written, yet costs only where it differs from this.
# Stored links depend on each byte of it, so it never changes, whatever becomes of the defaults.
_DICTIONARY = (
    b'{"title":"","question":"","controls":["model","method","batch_size","learning_rate","prior","strength",'
    b'"degree"],"draw":false,"goals":[["test_accuracy","least",0.9],["nonzero","most",4],["test_mse",'
    b'"view":"score","vary":"prior","panels_prior":["laplace","gaussian"],"own_best":false,"part":[],'
    b'"descent_view":"race","descent_start":"priors_view":"geometry","holding":true,"guessing":true,'
    b'"pins":[{"settings":"earlier":"own_model":"zoom":"source":"overlapping","source":"line","model":"linear",'
    b'"prior":"flat","prior":"gaussian","optimizer":"gd","batch_size":null,"optimizer":"exact","degree":1,'
    b'{"settings":{"source":"moons","size":200,"noise":0.35,"classes":2,"columns":null,"test_share":0.4,'
    b'"data_seed":8,"degree":6,"noise_columns":0,"model":"logistic","multiclass":null,"prior":"laplace",'
    b'"hold":"strength","strength":0.01,"scale":1.0,"l1_ratio":0.5,"optimizer":"adam","batch_size":16,'
    b'"learning_rate":null,"schedule":null,"epochs":200,"seed":0,"shuffle":true,"fit_intercept":true,'
    b'"standardize":true,"start":null},"options":{},"left_out":"","shelf":{},"awaited":null,"erased":[],'
    b'"cleared":false}\n'
)


def deflated(*parts: bytes) -> str:
    """Pack the parts, each in a block of its own, so that incompressible ones do not spoil the rest."""
    deflater = zlib.compressobj(zdict=_DICTIONARY)
    packed = b"".join(deflater.compress(part) + deflater.flush(zlib.Z_BLOCK) for part in parts)
    return base64.urlsafe_b64encode(packed + deflater.flush()).decode().rstrip("=")


def inflated(text: str) -> bytes:
    """Undo `deflated`. The stream itself says whether it needs the dictionary."""
    inflater = zlib.decompressobj(zdict=_DICTIONARY)
    content = inflater.decompress(base64.urlsafe_b64decode(text + "=="), _MOST_UNPACKED)
    if not inflater.eof:
        raise ValueError("cut short, or too large")
    return content
