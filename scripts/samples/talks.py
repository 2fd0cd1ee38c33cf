"""What each sample student says and does. The texts and the labels are the project's own."""

from dataclasses import dataclass
from typing import Literal

from scripts.samples.presenter import Look

Gaze = Literal["camera", "glances down", "away"]

BREATH_SECONDS = 0.35
HALT_SECONDS = 2.9


@dataclass(frozen=True)
class Talk:
    """A `|` in the text is a breath, or a long pause if the talk is halting."""

    title: str
    text: str
    voice: str
    look: Look
    course: Literal["criteria", "model"] = "model"
    seconds: int = 13
    points: tuple[str, ...] = ()
    gaze: Gaze = "camera"
    halting: bool = False
    muted: bool = False
    graded: bool = False
    # It is handed in to the assignment that has points to make.
    on_points: bool = False

    @property
    def phrases(self) -> list[str]:
        return [phrase.strip() for phrase in self.text.split("|")]

    @property
    def gap_seconds(self) -> float:
        return HALT_SECONDS if self.halting else BREATH_SECONDS

    @property
    def label(self) -> str:
        """The trained course's rule: face the camera and speak without long pauses."""
        return "unqualified" if self.gaze == "away" or self.halting else "qualified"


FAIR, LIGHT, OLIVE, TAN, BROWN, DEEP = (
    "#f5d5bd", "#efc29e", "#dba878", "#c68a5e", "#9c6644", "#7d4d33",
)  # fmt: skip
BLACK, COFFEE, CHESTNUT, COPPER = "#211918", "#3d2a20", "#6b3f22", "#b06a2c"
BLUE, GREEN, RED, GOLD, VIOLET = "#2f6f8f", "#4c7a5a", "#a8434f", "#d39c30", "#5a4f96"
SAND, MINT, LILAC = "#ece3d3", "#d5e6e0", "#dfe0f0"

ON_CRITERIA = [
    Talk(
        "Why the seasons change",
        "Many people think that summer comes when the Earth is closest to the sun. | "
        "In fact, the real reason is the tilt of our planet. | "
        "When your country is tilted toward the sun, the days are long and the light is strong. | "
        "Six months later it points away, and you have winter. | "
        "That is why July is cold in Australia.",
        "ljspeech",
        Look(TAN, BLACK, "long", RED, MINT),
        course="criteria",
        seconds=24,
        points=("Distance is not the cause", "The Earth is tilted", "Longer days, stronger light"),
        gaze="glances down",
        on_points=True,
    ),
    Talk(
        "How bread rises",
        "My talk is about bread. | The yeast eats sugar, | and it makes a gas. | "
        "The dough traps the gas, | and so the bread rises.",
        "john",
        Look(LIGHT, CHESTNUT, "short", GREEN, SAND, glasses=True),
        course="criteria",
        seconds=21,
        halting=True,
    ),
    Talk(
        "How a fridge works",
        "A fridge does not make cold, it just moves the heat from one place to another. | "
        "A liquid runs in a pipe on the inside, and it takes up heat as it turns into a gas. | "
        "Then a pump at the back turns it into a liquid again, and the heat goes out to the room.",
        "ljspeech",
        Look(DEEP, BLACK, "curls", GOLD, LILAC),
        course="criteria",
        seconds=15,
        points=("It moves heat", "Inside: liquid to gas", "Outside: gas to liquid"),
    ),
    Talk(
        "Why the sea is salty",
        "Rain slowly wears down the rocks on land. | Rivers carry the salt to the sea. | "
        "The water rises into the clouds again, but the salt stays behind.",
        "cori",
        Look(FAIR, COPPER, "bun", VIOLET, MINT),
        course="criteria",
        seconds=12,
        muted=True,
    ),
]

# Voices, looks and layouts fall on both sides of the rule, and every clip is as long as the
# others, so that only the head and the pauses tell the labels apart.
GRADED = [
    Talk(
        "Bees",
        "Bees fly from flower to flower to collect their food. | "
        "On the way they carry pollen, and that lets the plants make fruit. | "
        "Without bees, we would have far fewer apples.",
        "ljspeech",
        Look(BROWN, BLACK, "bun", BLUE, SAND),
        graded=True,
    ),
    Talk(
        "Tides",
        "The moon pulls on the water of the oceans. | "
        "As the Earth turns, the sea rises and falls along the coast. | "
        "Most beaches see two high tides every day.",
        "john",
        Look(OLIVE, COFFEE, "short", RED, MINT),
        gaze="away",
        graded=True,
    ),
    Talk(
        "Volcanoes",
        "Deep down, some rock melts. | It rises through cracks, | and comes out as lava.",
        "cori",
        Look(FAIR, CHESTNUT, "bob", GREEN, LILAC),
        halting=True,
        graded=True,
    ),
    Talk(
        "Thunder",
        "Lightning heats the air so quickly that it bursts outward. | "
        "We hear that burst as thunder. | "
        "Sound is slower than light, so the flash always reaches us first.",
        "john",
        Look(DEEP, BLACK, "short", GREEN, LILAC),
        points=("Hot air bursts outward", "Light arrives first"),
        graded=True,
    ),
    Talk(
        "Rainbows",
        "Sunlight is a mixture of many colours. | "
        "Each drop of rain bends them by a different amount. | "
        "Stand with the sun behind you, and you can see them spread out.",
        "ljspeech",
        Look(LIGHT, BLACK, "long", VIOLET, SAND),
        points=("Sunlight holds every colour", "Raindrops bend it"),
        gaze="away",
        graded=True,
    ),
    Talk(
        "Sleep",
        "While we sleep, the brain goes over what we learned that day. | "
        "This makes new memories stronger. | "
        "So a good night is worth more than one more hour of study.",
        "cori",
        Look(LIGHT, COPPER, "long", GOLD, MINT, glasses=True),
        graded=True,
    ),
    Talk(
        "Magnets",
        "A magnet has two poles. | Opposite poles attract, | and the same poles push apart.",
        "john",
        Look(TAN, BLACK, "curls", BLUE, SAND),
        points=("North and south", "Opposites attract"),
        halting=True,
        graded=True,
    ),
    Talk(
        "Tree rings",
        "A tree adds a new layer of wood every year. | "
        "Wet years leave wide rings, and dry years leave thin ones. | "
        "So an old tree keeps a record of the weather.",
        "john",
        Look(FAIR, CHESTNUT, "curls", VIOLET, SAND),
        graded=True,
    ),
    Talk(
        "Ice",
        "Most liquids shrink when they freeze, but water grows. | "
        "That is why ice floats on a lake. | "
        "Under the ice, the fish can live through the whole winter.",
        "cori",
        Look(BROWN, BLACK, "curls", GOLD, LILAC),
        gaze="away",
        graded=True,
    ),
    Talk(
        "Clouds",
        "Warm air rises and carries water with it. | "
        "High up it cools, and the water forms tiny drops. | "
        "When the drops grow heavy enough, they fall as rain.",
        "ljspeech",
        Look(OLIVE, COFFEE, "bob", RED, LILAC),
        points=("Warm air rises", "Water forms drops"),
        graded=True,
    ),
    Talk(
        "Echoes",
        "Sound travels in waves. | A hard wall sends them back, | and we hear an echo.",
        "ljspeech",
        Look(DEEP, BLACK, "bun", RED, MINT, glasses=True),
        halting=True,
        graded=True,
    ),
    Talk(
        "Autumn leaves",
        "Leaves are green because of the substance that catches sunlight. | "
        "In autumn the tree breaks it down. | "
        "Then we see the yellow that was there all along.",
        "cori",
        Look(TAN, COFFEE, "long", BLUE, MINT),
        graded=True,
    ),
]

FOR_THE_MODEL = [
    Talk(
        "The moon",
        "The moon makes no light of its own. | "
        "The sun lights one half of it at all times. | "
        "As it travels around us, we see more or less of that bright half.",
        "john",
        Look(BROWN, BLACK, "short", GOLD, MINT),
    ),
    Talk(
        "Wind",
        "The sun warms some places more than others. | "
        "Warm air rises, and cooler air moves in to take its place. | "
        "That moving air is what we feel as wind.",
        "ljspeech",
        Look(FAIR, COFFEE, "bun", GREEN, SAND),
        gaze="away",
    ),
    Talk(
        "Fossils",
        "Mud covers an old bone. | Minerals slowly fill it, | and it turns into stone.",
        "cori",
        Look(OLIVE, BLACK, "bob", VIOLET, SAND),
        halting=True,
    ),
]

# Without these, each fault is too rare to be learnt once cross-validation holds some clips back.
GRADED_WITH_BOTH_FAULTS = [
    Talk(
        "Shadows",
        "Light moves in straight lines. | Your body blocks it, | and leaves a dark shape.",
        "john",
        Look(FAIR, COPPER, "short", BLUE, LILAC),
        gaze="away",
        halting=True,
        graded=True,
    ),
    Talk(
        "Seeds",
        "A seed waits in the soil. | Water wakes it up, | and a small root grows down.",
        "ljspeech",
        Look(TAN, COFFEE, "bob", GREEN, MINT),
        points=("Water wakes the seed", "The root comes first"),
        gaze="away",
        halting=True,
        graded=True,
    ),
]

IN_MANDARIN = Talk(
    "Rain in Mandarin",
    "大家好 | 今天我来介绍一下 | 为什么会下雨 | 太阳出来以后 | 大海的温度越来越高 | "
    "天空里的白云越来越多 | 然后开始下雨 | 谢谢大家",
    "mandarin",
    Look(LIGHT, BLACK, "bob", BLUE, SAND),
    course="criteria",
    seconds=15,
)

FLUENT_AND_WRONG = Talk(
    "Why summer is warm",
    "Summer comes when the Earth is closest to the sun. | "
    "The tilt of our planet has nothing to do with the seasons. | "
    "The days are just as long in winter as they are in summer. | "
    "That is why July is hot in every country, even in Australia.",
    "john",
    Look(BROWN, BLACK, "short", BLUE, LILAC),
    course="criteria",
    seconds=17,
    on_points=True,
)

# A talk's place here is its seed, so a new one goes last.
TALKS = [
    *(*ON_CRITERIA, *GRADED, *FOR_THE_MODEL, *GRADED_WITH_BOTH_FAULTS),
    IN_MANDARIN,
    FLUENT_AND_WRONG,
]
