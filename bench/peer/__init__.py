"""The peer: GPT-2 in float32 on onnxruntime-web, the engine of Transformer Explainer."""
