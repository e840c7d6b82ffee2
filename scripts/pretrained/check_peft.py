"""Loads an adapter that was trained on examples/copy.mjs in PEFT, and works out its reward exactly.

python scripts/pretrained/check_peft.py ADAPTER NUMBER...
"""

import sys
from typing import Any

import torch
from peft import AutoPeftModelForCausalLM, get_peft_model_state_dict
from safetensors.torch import load_file
from transformers import AutoTokenizer

folder, *numbers = sys.argv[1:]
model = AutoPeftModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
tokenizer = AutoTokenizer.from_pretrained(model.peft_config["default"].base_model_name_or_path)
assert get_peft_model_state_dict(model).keys() == load_file(f"{folder}/adapter_model.safetensors").keys()


def chance_of_copy(number: str) -> Any:
    """This model has one token for each digit, so a reply can begin with the number in one way only."""
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": f"Copy this number: {number}"},
    ]
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    tokens = tokenizer(prompt + number, return_tensors="pt")["input_ids"]
    chances = model(tokens[:, :-1], logits_to_keep=len(number)).logits[0].softmax(-1)
    return chances[range(len(number)), tokens[0, -len(number) :]].prod().item()


with torch.no_grad():
    trained = sum(map(chance_of_copy, numbers)) / len(numbers)
    with model.disable_adapter():
        base = sum(map(chance_of_copy, numbers)) / len(numbers)
print(f"In PEFT, on {len(numbers)} numbers: {base:.3f} without the adapter, and {trained:.3f} with it")
assert trained - base >= 0.3
