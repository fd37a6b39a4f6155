"""Times spaCy's en_core_web_sm from raw text to dependencies, set up as in the baseline study.

Reads a JSON list of texts on standard input, and prints its tokens and CPU seconds. Loading the model is not timed.
"""

import json
import sys
import time

import spacy

texts = json.load(sys.stdin)
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
start = time.process_time()
tokens = sum(len(doc) for doc in nlp.pipe(texts, batch_size=64))
print(json.dumps({"tokens": tokens, "seconds": time.process_time() - start}))
