"""What the engine says, apart from the sentences in each measure's record.

A member's name is the code that is stored. Its wording may change freely, but keep the name, and
add no blank, since stored messages have no value for it.
"""

from enum import StrEnum

from grading.messages import Message, filled, translatable


class Template(StrEnum):
    # A criterion's limits, and what follows a miss.
    ASKED_AT_MOST = translatable("(asked: at most %(high)s).")
    ASKED_AT_LEAST = translatable("(asked: at least %(low)s).")
    ASKED_BETWEEN = translatable("(asked: %(low)s to %(high)s).")
    ADVISED_AT_MOST = translatable("(advised: at most %(high)s).")
    ADVISED_AT_LEAST = translatable("(advised: at least %(low)s).")
    ADVISED_BETWEEN = translatable("(advised: %(low)s to %(high)s).")
    TERM_SAID = translatable("The key term “%(term)s” is said.")
    TERM_NOT_HEARD = translatable("The key term “%(term)s” was not heard.")
    TERM_UNKNOWN = translatable("“%(term)s” could not be listened for.")
    TERM_UNSURE = translatable(
        "The key term “%(term)s” may have been said at %(time)s, where “%(heard)s” was heard. "
        "It does not count as missing unless the teacher listens and finds it so."
    )
    TERM_UNCLEAR = translatable(
        "The key term “%(term)s” was not heard, but many words were hard to make out. "
        "It does not count as missing unless the teacher listens and finds it so."
    )
    COVER_IT = translatable("Cover it.")
    IN_DOUBT = translatable(
        "The quality of the recording may be the cause, so this can't be judged."
    )
    PARTLY_SILENT = translatable("Part of that has no sound, so this can't be judged.")

    # Content. The codes of those that tell of the teacher's points begin with POINT.
    POINT_MADE = translatable("This point is made: “%(point)s”")
    POINT_MISSING = translatable("This point is not made: “%(point)s”")
    POINT_CONTRADICTED = translatable("The talk contradicts this point: “%(point)s”")
    POINT_OPEN = translatable("The teacher needs to check this point: “%(point)s”")
    POINT_MISCONCEIVED = translatable("The talk states this misconception: “%(point)s”")
    POINT_PASSAGE = translatable("At %(time)s: “%(quote)s”")
    POINTS_MADE = translatable("Points made: %(made)s of %(all)s.")
    POINTS_ASKED = translatable("At least %(least)s must be made.")
    POINTS_OPEN = translatable(
        "Left for the teacher to check: %(count)s. What is unsure, or only on a slide, never "
        "fails a talk by itself."
    )
    POINTS_ALL_OPEN = translatable(
        "None of the points could be settled, so this verdict rests on delivery alone."
    )
    OFF_TOPIC = translatable(
        "The talk seems to be off the topic of the title and instructions. That does not count "
        "against it unless the teacher listens and finds it so."
    )
    DELIVERY_ALONE = translatable(
        "This verdict rests on delivery alone. No points are set, so nothing checks that what is "
        "said is right."
    )
    DELIVERY_AND_TERMS_ALONE = translatable(
        "This verdict rests on delivery and key terms alone. No points are set, so nothing checks "
        "that what is said is right."
    )

    # Verdicts.
    NO_CRITERIA = translatable("No criteria are set, so the teacher judges this alone.")
    NOTHING_LEFT = translatable(
        "The accommodation leaves nothing to judge by, so the teacher judges this alone."
    )
    UNHEARD = translatable(
        "Too little of the speech could be made out. A clearer recording would help."
    )
    # Only assessments that version 0.1.0 stored have this one.
    DEGRADED = translatable(
        "Dim light, soft focus or noise may have lowered the model's score, so it proposes "
        "nothing. A clearer recording would help."
    )
    LIKE_QUALIFIED = translatable("This is like the work that was graded qualified.")
    LIKE_UNQUALIFIED = translatable("This is like the work that was graded unqualified.")

    # What pulled a model's score down.
    COMPARED = translatable("Compared with the graded work:")
    SAYS_LESS = translatable(
        "what is said answers the task less well. Check it against the instructions."
    )
    FACES_LESS = translatable(
        "the presenter faces the camera less. Try putting your notes beside the camera."
    )
    IN_VIEW_LESS = translatable("the presenter is in view less. Keep your face in the picture.")
    FEWER_GESTURES = translatable("there are fewer gestures. Let your hands mark the main points.")
    MOVES_MORE = translatable("the presenter moves about more. Try a steadier stance.")
    HALTS_MORE = translatable("the speech halts more often. Rehearse until whole sentences flow.")
    LESS_CLEAR = translatable("fewer words are easy to make out. Take care over word endings.")
    SLOWER = translatable("the pace is slower. Rehearse until the sentences follow one another.")
    FASTER = translatable("the pace is faster. Slow down, and breathe between sentences.")
    MORE_SILENCE = translatable(
        "more of the time is silent. Cue cards can help you from one point to the next."
    )
    FEWER_PAUSES = translatable(
        "there are fewer pauses. Give listeners a moment between your points."
    )
    LESS_RHYTHM = translatable(
        "the rhythm is less natural. Stress the key words, and link the others."
    )
    VOICE_VARIES_LESS = translatable("the voice varies less. Change your pitch, loudness and pace.")
    PITCH_VARIES_LESS = translatable(
        "the pitch varies less. Let it rise and fall on the words that matter."
    )
    LOUDNESS_VARIES_LESS = translatable("the loudness varies less. Stress the words that matter.")

    # Moments.
    LONG_PAUSE = translatable("You pause for %(seconds)s seconds.")
    REHEARSE_THE_JOIN = translatable("Rehearse the way into what comes next.")
    FAST = translatable("You speak quickly here. Slow down, and breathe between sentences.")
    SLOW = translatable("You speak slowly here. Rehearse this part until it flows.")
    OUT_OF_VIEW = translatable("You are out of view for %(seconds)s seconds.")
    TURNED_AWAY = translatable("Your head is turned away for %(seconds)s seconds.")
    FACE_THE_CAMERA = translatable("Try facing the camera.")
    EYES_ON_SCRIPT = translatable("You look down or to the side for %(seconds)s seconds.")
    MOVE_THE_NOTES = translatable("If you use notes, try putting them beside the camera.")
    GESTURING = translatable("You use your hands here, which can help listeners to follow.")

    # Problems of a recording, each named after its code.
    TOO_SHORT = translatable("The recording is under %(seconds)s seconds long.")
    CHECK_THE_FILE = translatable("Check that you chose the right file.")
    TRUNCATED = translatable(
        "The file is cut off before its end. Copy or export it again, and hand that in."
    )
    NO_AUDIO = translatable("The recording has no sound. Turn the microphone on and record again.")
    SILENT = translatable(
        "No speech can be heard. Check that the microphone is not muted, and record again."
    )
    WRONG_LANGUAGE = translatable(
        "The speech is not in the language that was asked for. Check that you chose the right file."
    )
    NO_VIDEO = translatable(
        "The recording has sound but no picture. If a video was asked for, record again with "
        "the camera on."
    )
    NO_PRESENTER = translatable(
        "No presenter can be seen. If you should be in the picture, record again with your face"
        " in view."
    )
    DARK = translatable(
        "The picture is too dark. Turn on a lamp in front of you, or face a window, and record "
        "again."
    )
    BACKLIT = translatable(
        "The light is behind you, so your face is in shadow. Turn to face the window or lamp, "
        "and record again."
    )
    BLURRED = translatable(
        "The picture is blurred. Wipe the lens, let the camera focus on your face, and record "
        "or export at a higher quality."
    )
    FROZEN = translatable(
        "Your picture stands still. Close other programs, check that the camera's picture "
        "moves, and record again."
    )
    SEVERAL_PEOPLE = translatable(
        "Several people are in view, and it is unclear which of them speaks, so the picture is "
        "not measured there."
    )
    UNCLEAR = translatable("The words could not be made out here. A clearer recording would help.")
    UNMEASURED = translatable(
        "The recording could not be measured against this assignment, so the teacher judges it "
        "alone."
    )
    NOISY = translatable(
        "Noise covers the voice. Record again in a quieter place, away from fans and other "
        "people, and closer to the microphone."
    )
    CLIPPED = translatable(
        "The sound is so loud that it distorts. Turn the microphone's level down, or move "
        "further from it, and record again."
    )
    QUIET = translatable(
        "The voice is very quiet. Move closer to the microphone, or turn its level up, and "
        "record again."
    )
    DROPOUTS = translatable(
        "The sound drops out. Use a wired or built-in microphone, check that it stays on, and "
        "record again."
    )
    MUFFLED = translatable(
        "The sound is so compressed that words are unclear. Record or export it at a higher "
        "quality."
    )

    # Refusals of a file.
    NOT_A_RECORDING = translatable(
        "This file is not a video or sound recording that can be read: it may be a document, a "
        "photo, a link or a playlist. Hand in the recording itself, for example as MP4 or WebM."
    )
    A_FOLDER = translatable("This is a folder. Choose the file of the recording.")
    NO_FILE = translatable("There is no such file. Choose the file of the recording.")
    FORBIDDEN = translatable("This file may not be read. Check its permissions.")
    UNFINISHED = translatable(
        "This video is incomplete: it was cut off while being saved or copied. Save or copy it "
        "again, check that it plays, and hand it in again."
    )
    EMPTY = translatable(
        "This file is empty. Check that the recording plays, and hand it in again."
    )
    STILL = translatable("This is a still picture, not a video. Hand in a recording of your talk.")
    NOTHING_TO_DECODE = translatable(
        "This file has no picture or sound that can be read. Export the recording again as MP4 "
        "(H.264 and AAC), and hand that in."
    )
    OVER_SECONDS = translatable("This recording is longer than the limit of %(limit)s seconds.")
    OVER_MINUTES = translatable("This recording is longer than the limit of %(limit)s minutes.")
    OVER_MEGABYTES = translatable("This file is larger than the limit of %(limit)s MB.")
    OVER_GIGABYTES = translatable("This file is larger than the limit of %(limit)s GB.")
    OVER_PIXELS = translatable(
        "This video's picture, %(width)s by %(height)s, is larger than the limit of %(limit)s "
        "megapixels."
    )
    SHORTEN = translatable("Hand in a shorter one.")
    COMPRESS = translatable("Export it at a lower quality, such as 720p, and hand that in.")
    SCALE_DOWN = translatable("Export it at a lower resolution, such as 720p, and hand that in.")

    # Refusals of a sheet.
    TABLE_TOO_LARGE = translatable(
        "The table is over the limit of %(limit)s MB when it is unpacked and its empty cells are "
        "counted. Copy only the rows and columns that you need into a new file."
    )
    TOO_MANY_COLUMNS = translatable("A table can have at most %(limit)s columns.")
    NOT_CSV = translatable("This is not a table in CSV form (%(cause)s).")
    TOO_MANY_CELLS = translatable(
        "Row %(row)s has more cells than the header. Quote any with “%(separator)s”."
    )
    NO_HEADER = translatable("No header row has the column %(names)s.")
    NEARLY_A_HEADER = translatable("Row %(row)s names the others.")
    TWO_TABS = translatable(
        "The tabs %(name)s and %(other)s both have these columns. Keep one of them."
    )
    TWO_COLUMNS = translatable("Row %(row)s has two columns named %(name)s.")

    def fill(self, **values: object) -> Message:
        return filled(self.name.lower(), self.value, values)
