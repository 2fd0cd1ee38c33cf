"""How often the language check is right: on learners of English, and on synthetic other languages.

    python -m benchmarks.languages DATA

DATA holds `speech/`. Each learner is heard once, in their worst-pronounced sentences joined,
the weakest learners first.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.splices import espeak, joined, speakers
from grading.speech.acoustics.activity import find_speech
from grading.speech.acoustics.level import set_level
from grading.speech.transcription.decoding import encode
from grading.speech.transcription.language_detection import spoken_language
from grading.speech.transcription.passages import pack

TEXTS = {
    "de": "Meine Stadt liegt an einem großen Fluss. Im Sommer fahren wir oft mit dem Fahrrad zum "
    "See. Meine Großmutter wohnt in der Nähe und backt jeden Sonntag einen Kuchen.",
    "es": "Mi ciudad está junto a un gran río. En verano vamos muchas veces al lago en bicicleta. "
    "Mi abuela vive cerca y prepara un pastel todos los domingos.",
    "fr": "Ma ville se trouve au bord d'un grand fleuve. En été, nous allons souvent au lac à "
    "vélo. Ma grand-mère habite tout près et prépare un gâteau tous les dimanches.",
    "it": "La mia città si trova su un grande fiume. In estate andiamo spesso al lago in "
    "bicicletta. Mia nonna abita vicino e prepara una torta ogni domenica.",
    "pt": "A minha cidade fica junto a um grande rio. No verão vamos muitas vezes ao lago de "
    "bicicleta. A minha avó mora perto e faz um bolo todos os domingos.",
    "pl": "Moje miasto leży nad dużą rzeką. Latem często jeździmy rowerem nad jezioro. Moja "
    "babcia mieszka niedaleko i w każdą niedzielę piecze ciasto.",
}


def language_of(sound: np.ndarray) -> str:
    set_level(sound)
    passages = pack(sound, find_speech(sound))
    seconds = [passage.seconds for passage in passages]
    return spoken_language("en", seconds, lambda index: encode(sound, passages[index]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for code, text in TEXTS.items():
        print(f"espeak-ng {code}: {language_of(espeak(code, text))}", flush=True)
    for rows in sorted(speakers(data), key=lambda rows: sum(int(r["accuracy"]) for r in rows)):
        rows.sort(key=lambda row: int(row["accuracy"]))
        print(f"learner {rows[0]['speaker']}: {language_of(joined(data, rows).sound)}", flush=True)


if __name__ == "__main__":
    main()
