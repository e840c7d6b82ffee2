from credit_lab.completions import Completion, token_texts, turns_of


def decode(ids):
    """Each token is one byte."""
    return bytes(ids).decode("utf-8", "replace")


def test_tool_messages_become_turns_with_their_own_tokens():
    call = {"type": "function", "function": {"name": "add", "arguments": {"a": 1}}}
    completion = Completion(
        prompt=[
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "Sum?"}]},
        ],
        reply=[
            {"role": "assistant", "content": None, "reasoning_content": "Hm.", "tool_calls": [call]},
            {"role": "tool", "name": "add", "content": "3"},
            {"role": "assistant", "content": "z"},
        ],
        ids=b"xy333z",
        sampled=[1, 1, 0, 0, 0, 1],
        logprobs=[-1, -2, 0, 0, 0, -3],
    )
    assert turns_of(completion, decode) == [
        {
            "observation": "[system] Be brief.\n\n[image]\nSum?",
            "action": 'add({"a": 1})',
            "reasoning": "Hm.",
            "tools": ["add"],
            "tokens": 2,
            "logprobs": [-1, -2],
            "token_texts": ["x", "y"],
        },
        {"observation": "[tool] 3", "action": "z", "tokens": 1, "logprobs": [-3], "token_texts": ["z"]},
    ]


def test_one_text_is_cut_where_the_environment_spoke():
    assert turns_of(Completion("Go.", "up#no", b"up#no", [1, 1, 0, 1, 1]), decode) == [
        {"observation": "Go.", "action": "up", "tokens": 2},
        {"observation": "#", "action": "no", "tokens": 2},
    ]


def test_a_character_goes_to_the_token_that_completes_it():
    assert token_texts("a€b".encode(), decode) == ["a", "", "", "€", "b"]
    assert token_texts(b"a\xe2\x82", decode) == ["a", "", "\ufffd"]


def test_a_token_keeps_the_space_that_it_would_lose_alone():
    words = [" to", " be", "e"]
    assert token_texts([0, 1, 2], lambda ids: "".join(words[one] for one in ids).lstrip()) == [
        "to",
        " be",
        "e",
    ]
