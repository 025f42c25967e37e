from hypothesis import strategies as st

from spacy_mpbcner.core.entities import Entity, Record, in_reading_order

AWKWARD = '北京aB1 \u3000\t\n\r\u2028\u200b\ufeff😀𠮷İ[]()（）\\#|/"{,-O'


@st.composite
def records(draw, alphabet=AWKWARD, max_length=16, labels=("LOC", "罪名", "a b)")):
    text = draw(st.text(alphabet, max_size=max_length))
    offsets = st.integers(0, len(text))
    spans = draw(st.lists(st.tuples(offsets, offsets, st.sampled_from(labels)), max_size=5))
    entities = {Entity(*sorted((a, b)), label) for a, b, label in spans if a != b}
    return Record(text, in_reading_order(entities))
