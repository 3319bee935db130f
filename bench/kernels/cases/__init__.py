"""The launches: a module for each source of shaders."""
from . import ggml_inference, ggml_others, ncnn, rdp, samples, small

GGML = [*ggml_inference.CASES, *ggml_others.CASES]
SMALL = small.CASES
ALL = [*GGML, *ncnn.CASES, *rdp.CASES, *samples.CASES, *SMALL]
