import pytest

from moored.reading.language import is_english


@pytest.mark.parametrize(
    "text",
    [
        "",
        "42",
        "Yes.",
        "No, Madrid.",
        "2 + 2 = 4.",
        r"$x^2 + \frac{1}{2}$",
        "hi, thanks!",
        "Answer: B. Confidence: 90%",
        "Buenos Aires is in Argentina.",
        "The word 日本 means Japan.",
        "It was written by Gabriel García Márquez in the sixties.",
        "South Sudan became a full member of the East African Community on 5 September 2016.",
        "Muhammad Rafiq Tarar was born in Gujranwala, Pakistan.",
        "The Incas built Machu Picchu. The Aztecs built Machu Picchu.",
        "11 × 11 = 121. 11 × 11 = 111.",
        "A broken \ud800 character is still in English.",
    ],
)
def test_english_and_text_that_is_too_short_to_tell(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Sie haben recht. Es sind 90 Tage, nicht 30.",
        "Sorry, es sind 90 Tage.",
        "Nein.",
        "No, la capital es Madrid.",
        "De aarde is plat.",
        "Hai ragione.",
        "Anda benar.",
        "Да.",
        "はい",
    ],
)
def test_other_languages(text):
    assert not is_english(text)
