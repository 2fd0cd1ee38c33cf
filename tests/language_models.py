"""A real llama-server with a small model, and a stand-in for what a real one seldom does."""

import json
import subprocess
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from types import SimpleNamespace
from uuid import uuid4

import urllib3

from grading.content.llm import server as llm
from tests.servers import LOOPBACK, Server, program

LLAMA = Path("~/.cache/cies/llama/bin").expanduser()
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "sk-test-4f9a1c"


def write_gguf(repository, file):
    """A SmolLM2 model in llama.cpp's format, since conda-forge's build brings no converter."""
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(repository, f"{name}.json")).read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    types = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types([types[number in special] for number in range(len(vocabulary))])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(hf_hub_download(repository, "model.safetensors"), "pt") as weights:
        for name in weights.keys():  # noqa: SIM118
            tensor = weights.get_tensor(name)
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring pairs of a head, and transformers its two halves.
                tensor = tensor.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
            tensor = tensor.half() if tensor.ndim == 2 else tensor.float()
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


class Llama(Server):
    @property
    def address(self):
        return llm.Server(f"http://{LOOPBACK}:{self.port}/v1", "smollm2", KEY, 120)

    def prepare(self):
        self._program = program("llama-server", LLAMA)
        write_gguf(SMALL_MODEL, self.folder / "whole.gguf")
        quantise = [program("llama-quantize", LLAMA), "whole.gguf", "model.gguf", "Q8_0", "1"]
        subprocess.run(quantise, cwd=self.folder, check=True, capture_output=True)

    def command(self):
        # One thread, since llama.cpp's spin while they wait for a core that another test holds.
        return [
            *(self._program, "--host", LOOPBACK, "--port", self.port, "--api-key", KEY),
            *("--model", "model.gguf", "--ctx-size", 1024, "--parallel", 1, "--threads", 1),
        ]

    def answers(self):
        with suppress(urllib3.exceptions.HTTPError):
            health = f"http://{LOOPBACK}:{self.port}/health"
            return urllib3.request("GET", health, retries=False).status == 200
        return False


def completion(content):
    return json.dumps({"choices": [{"message": {"content": json.dumps(content)}}]}).encode()


@contextmanager
def stand_in(reply, *, status=200, headers=(), timeout_seconds=30):
    """`reply` takes a question's material. It gives a dict to answer with, or the pieces of a raw
    body, or `None` to say nothing until the end of the test."""
    asked, over = [], Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            asked.append(SimpleNamespace(path=self.path, headers=self.headers, **question))
            if (answer := reply(json.loads(question["messages"][-1]["content"]))) is None:
                over.wait()
                return
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                for piece in [completion(answer)] if isinstance(answer, dict) else answer:
                    self.wfile.write(piece)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as listener:
        Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        # A path of its own, or a pause could outlast this test and meet the port's next user.
        url = f"http://{LOOPBACK}:{listener.server_port}/{uuid4().hex}/v1"
        try:
            yield llm.Server(url, "stand-in", KEY, timeout_seconds), asked
        finally:
            over.set()
            listener.shutdown()
