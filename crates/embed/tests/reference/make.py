"""Writes tiny models with random weights, and the vectors that their own libraries give.

It needs torch, torchvision, sentence-transformers and pillow. The tests read only what it wrote.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import tokenizers as tk
import torch
import transformers as hf
from PIL import Image
from sentence_transformers import SentenceTransformer, models

HERE = Path(__file__).parent
TEXTS = [
    "My card has not arrived yet.",
    "Where is my new card?",
    "the fee was charged TWICE, again!",
    "Übermorgen fährt der Zug nach Köln.",
    "カードが届きません 🙂",
    "a",
    "line one\nline\ttwo",
    " ".join(f"word {number} of a long text" for number in range(40)),
]
SIZE = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 12}
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]


def tokenizer(kind):
    if kind == "wordpiece":
        own = tk.Tokenizer(tk.models.WordPiece(unk_token="<unk>"))
        own.normalizer, own.pre_tokenizer = tk.normalizers.BertNormalizer(), tk.pre_tokenizers.BertPreTokenizer()
        trainer = tk.trainers.WordPieceTrainer(vocab_size=120, special_tokens=SPECIAL)
    elif kind == "bpe":
        own = tk.Tokenizer(tk.models.BPE())
        own.pre_tokenizer = tk.pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = tk.pre_tokenizers.ByteLevel.alphabet()
        trainer = tk.trainers.BpeTrainer(vocab_size=280, special_tokens=SPECIAL, initial_alphabet=alphabet)
    else:
        own = tk.Tokenizer(tk.models.Unigram())
        own.normalizer, own.pre_tokenizer = tk.normalizers.NFKC(), tk.pre_tokenizers.Metaspace()
        trainer = tk.trainers.UnigramTrainer(vocab_size=100, special_tokens=SPECIAL, unk_token="<unk>")
    own.train_from_iterator([*TEXTS[:4], *TEXTS[5:], "query: quick jobs"], trainer)
    own.post_processor = tk.processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    names = {"pad_token": "<pad>", "unk_token": "<unk>", "bos_token": "<s>", "eos_token": "</s>"}
    return hf.PreTrainedTokenizerFast(tokenizer_object=own, model_input_names=["input_ids", "attention_mask"], **names)


def shaken(model):
    """With the usual tiny weights and no biases, most mistakes would change nothing."""
    with torch.no_grad():
        for name, weights in model.named_parameters():
            weights.normal_(1.0 if "norm" in name.lower() and name.endswith("weight") else 0.0, 0.4)
    return model.eval()


def text_model(name, kind, make, steps=None, length=None, dtype=torch.float32, **options):
    folder, own = HERE / name, tokenizer(kind)
    shaken(make(vocab_size=len(own), pad_token_id=1)).to(dtype).save_pretrained(folder)
    own.model_max_length = length or 10**30
    own.save_pretrained(folder)
    if steps:
        SentenceTransformer(modules=[models.Transformer(str(folder)), *steps], **options).save(str(folder))
    model = SentenceTransformer(str(folder), model_kwargs={"dtype": torch.float32}).float()
    return model.encode(TEXTS).tolist()


def photo_model(name, model, processor, vector):
    folder = HERE / name
    shaken(model).save_pretrained(folder)
    processor.save_pretrained(folder)
    photos = [Image.open(path).convert("RGB") for path in sorted((HERE / "photos").iterdir())]
    with torch.no_grad():
        return vector(model, hf.AutoImageProcessor.from_pretrained(folder)(photos, return_tensors="pt")).tolist()


def draw_photos():
    (HERE / "photos").mkdir()
    random = np.random.default_rng(0)
    for name, size in [("grey", (20, 20)), ("small", (9, 14)), ("tall", (37, 61)), ("wide", (75, 40))]:
        photo = Image.fromarray(random.integers(0, 256, (5, 5, 3), np.uint8)).resize(size, Image.Resampling.BICUBIC)
        photo.convert("L" if name == "grey" else "RGB").save(HERE / "photos" / f"{name}.png")


def write_real():
    """For the test that downloads the default models."""
    names = ["sentence-transformers/all-MiniLM-L6-v2", "facebook/dinov2-small"]
    photos = [Image.open(path).convert("RGB") for path in sorted((HERE / "photos").iterdir())]
    with torch.no_grad():
        given = hf.AutoImageProcessor.from_pretrained(names[1])(photos, return_tensors="pt")
        found = [SentenceTransformer(names[0]).encode(TEXTS), hf.AutoModel.from_pretrained(names[1])(**given)[1]]
    rounded = [np.asarray(vectors, float).round(4).tolist() for vectors in found]
    (HERE / "real.json").write_text(json.dumps(dict(zip(names, rounded, strict=True)), separators=",:") + "\n")


def main():
    for folder in filter(Path.is_dir, HERE.iterdir()):
        shutil.rmtree(folder)
    torch.manual_seed(0)
    draw_photos()
    size = SIZE | {"max_position_embeddings": 162}
    distilled = {"dim": 8, "n_layers": 2, "n_heads": 2, "hidden_dim": 12, "max_position_embeddings": 40}
    pictures = SIZE | {"patch_size": 4, "image_size": 16}
    cropping = {"size": {"shortest_edge": 20}, "crop_size": {"height": 16, "width": 16}}
    clip = hf.CLIPConfig(vision_config=pictures, text_config=SIZE | {"vocab_size": 4}, projection_dim=6)
    vectors = {
        "bert": text_model(
            "bert",
            "wordpiece",
            lambda **own: hf.BertModel(hf.BertConfig(**size, **own)),
            [models.Pooling(8, "mean"), models.Normalize()],
            length=24,
        ),
        "distilbert": text_model(
            "distilbert",
            "wordpiece",
            lambda **own: hf.DistilBertModel(hf.DistilBertConfig(**distilled, **own, activation="relu")),
            [models.Pooling(8, "cls"), shaken(models.Dense(8, 5))],
            dtype=torch.float16,
        ),
        "mpnet": text_model(
            "mpnet",
            "wordpiece",
            lambda **own: hf.MPNetModel(hf.MPNetConfig(**size, **own)),
            [models.Pooling(8, ["lasttoken", "mean_sqrt_len_tokens"])],
            length=160,
        ),
        "roberta": text_model(
            "roberta",
            "bpe",
            lambda **own: hf.RobertaForMaskedLM(hf.RobertaConfig(**size, **own, hidden_act="gelu_new")),
            length=50,
            dtype=torch.bfloat16,
        ),
        "xlm-roberta": text_model(
            "xlm-roberta",
            "unigram",
            lambda **own: hf.XLMRobertaModel(hf.XLMRobertaConfig(**size, **own)),
            [models.Pooling(8, ["max", "weightedmean"], include_prompt=False)],
            length=64,
            prompts={"query": "query: "},
            default_prompt_name="query",
        ),
        "vit": photo_model(
            "vit",
            hf.ViTModel(hf.ViTConfig(**pictures)),
            hf.ViTImageProcessor(size={"height": 16, "width": 16}),
            lambda model, given: model(**given).last_hidden_state[:, 0],
        ),
        "dinov2": photo_model(
            "dinov2",
            hf.Dinov2Model(hf.Dinov2Config(**pictures | {"image_size": 28})),
            hf.BitImageProcessor(**cropping),
            lambda model, given: model(**given).pooler_output,
        ),
        "clip": photo_model(
            "clip",
            hf.CLIPModel(clip),
            hf.CLIPImageProcessor(**cropping),
            lambda model, given: model.visual_projection(model.vision_model(**given).pooler_output),
        ),
    }
    write_real()
    for card in HERE.glob("*/README.md"):
        card.unlink()
    (HERE / "vectors.json").write_text(json.dumps({"texts": TEXTS, "vectors": vectors}) + "\n")


if __name__ == "__main__":
    main()
