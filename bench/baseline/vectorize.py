"""Times the baseline's vectorizers on the annotated shards that vectorize.ts sends on standard input."""

import gc
import json
import sys
import time
from itertools import pairwise

import pyarrow as pa
from study import vectorizers

table = pa.ipc.open_file(sys.stdin.buffer.read()).read_all()
inputs = {"text": [], "parsed": []}
for number, shard in enumerate(json.loads(table["fields"][0].as_py())["shards"]):

    def column(name):
        return table[f"shards.{number}.{name}"][0].as_py()

    def layer(name, case=str):
        symbols = [case(symbol) for symbol in shard[name]["symbols"]]
        return [symbols[i] for i in column(f"{name}.ids")]

    layers = layer("forms", str.lower), layer("lemmas", str.lower), layer("tags"), column("heads"), layer("relations")
    tokens = list(zip(*layers))
    sentences = [
        [(form, lemma, tag, head - 1 if head else i, relation) for i, (form, lemma, tag, head, relation) in enumerate(tokens[a:b])]
        for a, b in pairwise(column("sentenceStarts"))
    ]
    inputs["parsed"] += [sentences[a:b] for a, b in pairwise(column("documentStarts"))]
    inputs["text"] += column("texts.values")

# Otherwise the collector's passes over the inputs would count against the vectorizers.
gc.freeze()
results = {}
for name, source, vectorizer in vectorizers():
    start = time.process_time()
    features = vectorizer.fit_transform(inputs[source]).shape[1]
    results[name] = {"seconds": time.process_time() - start, "features": features}
print(json.dumps(results))
