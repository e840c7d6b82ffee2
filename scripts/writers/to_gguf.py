"""Converts SmolLM2 for llama.cpp, whose conda-forge package comes without a converter."""

import json
from pathlib import Path
from typing import Any

import gguf
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file


def _interleaved(weight: Any, heads: int) -> Any:
    """Transformers rotates the two halves of a head against each other, and llama.cpp rotates neighbours."""
    return weight.unflatten(0, (heads, 2, -1)).transpose(1, 2).flatten(0, 2)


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
    for name, weight in load_file(hf_hub_download(model, "model.safetensors")).items():
        part = name.split(".")[-2]
        ordered = _interleaved(weight, heads[part]) if part in heads else weight
        stored = ordered.float() if ordered.ndim == 1 else ordered.half()
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
