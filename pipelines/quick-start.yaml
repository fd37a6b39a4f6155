# yaml-language-server: $schema=../schemas/pipeline.schema.json
name: quick-start
description: Eight feature types and their 28 pairs, on a synthetic sample.

corpora:
  essays:
    path: sample/essays.csv

experiments:
  diversity:
    features: [char3, word1, word2, function1, function2, pos2, dependencies, cfg]
    pairs: true
