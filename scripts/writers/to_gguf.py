"""Converts SmolLM2 for llama.cpp, whose conda-forge package comes without a converter."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize


def _floats(tensor: Any) -> Any:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    assert tensor["dtype"] == "BF16"
    halves = np.frombuffer(tensor["data"], "<u2").reshape(tensor["shape"])
    return (halves.astype(np.uint32) << 16).view(np.float32)


def _interleaved(weight: Any, heads: int) -> Any:
    """Transformers rotates the two halves of a head against each other, and llama.cpp rotates neighbours."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def convert(model: str, target: Path) -> None:
    def read(name: str) -> Any:
        return json.loads(Path(hf_hub_download(model, name)).read_text(encoding="utf-8"))

    config, tokenizer = read("config.json"), read("tokenizer.json")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {added["content"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if one in special else "NORMAL"] for one in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read("tokenizer_config.json")["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize(Path(hf_hub_download(model, "model.safetensors")).read_bytes()):
        part, weight = name.split(".")[-2], _floats(tensor)
        ordered = _interleaved(weight, heads[part]) if part in heads else weight
        stored = ordered if ordered.ndim == 1 else ordered.astype(np.float16)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
