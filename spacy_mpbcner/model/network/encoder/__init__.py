"""The pretrained encoder, which the pointer and the verifier each have one of."""
