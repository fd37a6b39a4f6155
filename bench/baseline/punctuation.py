"""The punctuation comparison with spaCy and scikit-learn: POS and word 1-3-grams with and without marks, on raw counts.

LinearSVC's default solver does not converge on raw counts, so this uses its Newton method.
Takes the arguments of study.py, and prints one JSON object: the accuracy of each feature type.
"""

import json

import numpy as np
from joblib import Parallel, delayed
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC
from study import read_study


def tag(texts, jobs):
    import spacy

    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    docs = nlp.pipe(texts, n_process=jobs, batch_size=64)
    return [[(t.lower_, t.tag_, not any(c.isalnum() for c in t.text)) for t in doc if not t.is_space] for doc in docs]


def predict(x, y, train, test):
    return LinearSVC(C=1, dual=False).fit(x[train], y[train]).predict(x[test])


def main():
    args, texts, _, y, folds = read_study()
    docs = tag(texts, args.jobs)
    accuracy = {}
    with Parallel(args.jobs) as parallel:
        for name, column in (("pos", 1), ("words", 0)):
            for marks in ("without", "with"):
                streams = [[t[0] if t[2] else t[column] for t in doc if marks == "with" or not t[2]] for doc in docs]
                vectorizer = CountVectorizer(tokenizer=list, preprocessor=list, token_pattern=None, ngram_range=(1, 3))
                x = vectorizer.fit_transform(streams).astype(np.float64)
                parts = parallel(delayed(predict)(x, y, *fold) for fold in folds)
                right = sum((part == y[test]).sum() for part, (_, test) in zip(parts, folds))
                accuracy[f"{name}-{marks}"] = round(right / len(y), 4)
    print(json.dumps({"accuracy": accuracy}))


if __name__ == "__main__":
    main()
