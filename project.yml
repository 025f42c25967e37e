title: spacy-mpbcner
description: Convert a corpus, draw a K-shot sample, train, evaluate and package.

vars:
  # msra, weibo, chinese_nested, or a folder with train.*, test.* and perhaps labels.json.
  corpus: assets/audit
  # A public corpus that already lies here is checked, and not downloaded.
  downloads: assets/downloads
  k: 50
  seed: 0
  preset: default
  encoder: google-bert/bert-base-chinese
  gpu: -1
  name: mpbcner_model
  version: 0.1.0

directories: [corpus, training, metrics, packages]

assets:
  - description: msra train
    dest: assets/downloads/msra/train.txt
    url: https://raw.githubusercontent.com/InsaneLife/ChineseNLPCorpus/65fc49b20af96c9f1ae159bef7f04b9e56157fda/NER/MSRA/train1.txt
    checksum: 5dde50476a14d104780b099d5ce6e0fc
    extra: true
  - description: msra test
    dest: assets/downloads/msra/test_label.txt
    url: https://raw.githubusercontent.com/InsaneLife/ChineseNLPCorpus/65fc49b20af96c9f1ae159bef7f04b9e56157fda/NER/MSRA/testright1.txt
    checksum: b12cf0f22a193cc6e0f9e305e1ec6838
    extra: true
  - description: weibo train
    dest: assets/downloads/weibo/weiboNER_2nd_conll.train
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.train
    checksum: 452359bfc9c5b1a5196b16772e5ff8bb
    extra: true
  - description: weibo test
    dest: assets/downloads/weibo/weiboNER_2nd_conll.test
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.test
    checksum: 8e098069b27c3765726416ecce6b1b01
    extra: true
  - description: chinese_nested train
    dest: assets/downloads/chinese_nested/new_eval.json
    url: https://raw.githubusercontent.com/XpastaX/Mulco/d675a2c4bf7aecb587e634ae5d593f9af0549e69/data/ChiNesE/new_eval.json
    checksum: a03724adf81dd9b0829e9c5727684621
    extra: true
  - description: chinese_nested test
    dest: assets/downloads/chinese_nested/new_test.json
    url: https://raw.githubusercontent.com/XpastaX/Mulco/d675a2c4bf7aecb587e634ae5d593f9af0549e69/data/ChiNesE/new_test.json
    checksum: 13cb522f1fee3aa69cb58e8e998a5064
    extra: true

workflows:
  all: [convert, sample, train, evaluate, package]

# weasel runs no prerequisites, so `sample` and `train` repeat the quick steps before them.
commands:
  - name: convert
    help: Convert the corpus to DocBin.
    script:
      - &fetch >-
        python scripts/fetch_corpus.py "${vars.corpus}" corpus/raw --downloads "${vars.downloads}"
      - python -m spacy_mpbcner convert corpus/raw/train -o corpus/train.spacy --overwrite
      - &convert_test >-
        python -m spacy_mpbcner convert corpus/raw/test -o corpus/test.spacy --overwrite

  - name: sample
    help: Draw a K-shot sample.
    script:
      - *fetch
      - &sample >-
        python -m spacy_mpbcner sample corpus/raw/train -k ${vars.k} --seed ${vars.seed}
        --exclude corpus/raw/test -o corpus/sample.spacy --overwrite

  - name: train
    help: Train on the sample, with no development set.
    script:
      - *fetch
      - *sample
      - >-
        python -m spacy train configs/${vars.preset}.cfg --output training --gpu-id ${vars.gpu}
        --paths.train corpus/sample.spacy --paths.labels corpus/raw/labels.json
        --paths.encoder "${vars.encoder}" --system.seed ${vars.seed}

  - name: evaluate
    help: Score the trained pipeline on the test set.
    deps: [training/model-best]
    script:
      - *fetch
      - *convert_test
      - >-
        python -m spacy evaluate training/model-best corpus/test.spacy
        --output metrics/scores.json --gpu-id ${vars.gpu}

  - name: package
    help: Build the pipeline's wheel, and the plugin's, which it requires and no index has.
    deps: [training/model-best]
    script:
      - python -m build --wheel --outdir packages .
      - >-
        python -m spacy package training/model-best packages --name ${vars.name}
        --version ${vars.version} --build wheel --force
