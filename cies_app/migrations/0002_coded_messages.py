"""The first release stored the engine's messages as English. This stores their codes and values."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.db import migrations

ROWS_AT_ONCE = 100
LISTS_OF_MESSAGES = ("problems", "checks", "advice", "moments")
# As that release worded them, whatever the engine says today.
WORDINGS = {
    "seconds.finding": "The recording lasts %(value)s",
    "seconds.unmeasured": "The length could not be measured.",
    "seconds.if_low": "Develop your points further.",
    "seconds.if_high": "Keep to your main points.",
    "words_per_minute.finding": "The pace is %(value)s words a minute",
    "words_per_minute.unmeasured": "The pace could not be measured.",
    "words_per_minute.if_low": "Rehearse until the sentences follow one another.",
    "words_per_minute.if_high": "Slow down, and breathe between sentences.",
    "long_pauses_per_minute.finding": "Long pauses, of over %(pause)s seconds, come %(value)s times a minute",
    "long_pauses_per_minute.unmeasured": "The pauses could not be measured.",
    "long_pauses_per_minute.if_low": "Give listeners a moment between your points.",
    "long_pauses_per_minute.if_high": "Cue cards can help you from one point to the next.",
    "fillers_per_minute.finding": "Fillers, such as “um”, come %(value)s times a minute",
    "fillers_per_minute.unmeasured": "The rate of fillers could not be measured.",
    "fillers_per_minute.if_high": "Try a short silence in their place.",
    "fluency.finding": "Fluency is %(value)s of 10",
    "fluency.unmeasured": "The fluency could not be measured.",
    "fluency.if_low": "Rehearse until whole sentences flow.",
    "rhythm.finding": "Rhythm is %(value)s of 10",
    "rhythm.unmeasured": "The rhythm could not be measured.",
    "rhythm.if_low": "Stress the key words, and link the others.",
    "pronunciation.finding": "Pronunciation is %(value)s of 10",
    "pronunciation.unmeasured": "The pronunciation could not be measured.",
    "pronunciation.if_low": "Listen to a model of each hard word, and say it after.",
    "expressiveness.finding": "Expressiveness is %(value)s of 10",
    "expressiveness.unmeasured": "The expressiveness could not be measured.",
    "expressiveness.if_low": "Vary your pitch, loudness and pace.",
    "text_read.finding": "%(value)s of the text is read as written",
    "text_read.unmeasured": "The share of the text read could not be measured.",
    "text_read.if_low": "Practise the words that are marked.",
    "speech_share.finding": "There is speech in %(value)s of the time",
    "speech_share.unmeasured": "The share of speech could not be measured.",
    "speech_share.if_low": "Shorten the silences, at the start and the end too.",
    "speech_share.if_high": "Give listeners a moment between your points.",
    "pitch_range_semitones.finding": "The pitch ranges over %(value)s semitones",
    "pitch_range_semitones.unmeasured": "The pitch range could not be measured.",
    "pitch_range_semitones.if_low": "Let your voice rise and fall on the words that matter.",
    "pitch_range_semitones.if_high": "Keep your voice more level.",
    "presenter_visible.finding": "The presenter is in view %(value)s of the time",
    "presenter_visible.unmeasured": "The presenter's time in view could not be measured.",
    "presenter_visible.if_low": "Keep your face in the picture.",
    "presenter_visible.if_high": "Show your material for more of the time.",
    "facing_camera.finding": "The presenter faces the camera %(value)s of the time in view",
    "facing_camera.unmeasured": "The time facing the camera could not be measured.",
    "facing_camera.if_low": "Put your notes beside the camera.",
    "asked_at_most": "(asked: at most %(high)s).",
    "asked_at_least": "(asked: at least %(low)s).",
    "asked_between": "(asked: %(low)s to %(high)s).",
    "advised_at_most": "(advised: at most %(high)s).",
    "advised_at_least": "(advised: at least %(low)s).",
    "advised_between": "(advised: %(low)s to %(high)s).",
    "term_said": "The key term “%(term)s” is said.",
    "term_not_heard": "The key term “%(term)s” was not heard.",
    "term_unknown": "“%(term)s” could not be listened for.",
    "cover_it": "Cover it.",
    "in_doubt": "The quality of the recording may be the cause, so this can't be judged.",
    "partly_silent": "Part of that has no sound, so this can't be judged.",
    "no_criteria": "No criteria are set, so the teacher judges this alone.",
    "nothing_left": "The accommodation leaves nothing to judge by, so the teacher judges this alone.",
    "unheard": "Too little of the speech could be made out. A clearer recording would help.",
    "degraded": "Dim light, soft focus or noise may have lowered the model's score, so it proposes nothing. A clearer recording would help.",
    "like_qualified": "This is like the work that was graded qualified.",
    "like_unqualified": "This is like the work that was graded unqualified.",
    "compared": "Compared with the graded work:",
    "faces_less": "the presenter faces the camera less. Try putting your notes beside the camera.",
    "in_view_less": "the presenter is in view less. Keep your face in the picture.",
    "fewer_gestures": "there are fewer gestures. Let your hands mark the main points.",
    "moves_more": "the presenter moves about more. Try a steadier stance.",
    "halts_more": "the speech halts more often. Rehearse until whole sentences flow.",
    "less_clear": "fewer words are easy to make out. Take care over word endings.",
    "slower": "the pace is slower. Rehearse until the sentences follow one another.",
    "faster": "the pace is faster. Slow down, and breathe between sentences.",
    "more_silence": "more of the time is silent. Cue cards can help you from one point to the next.",
    "fewer_pauses": "there are fewer pauses. Give listeners a moment between your points.",
    "less_rhythm": "the rhythm is less natural. Stress the key words, and link the others.",
    "voice_varies_less": "the voice varies less. Change your pitch, loudness and pace.",
    "pitch_varies_less": "the pitch varies less. Let it rise and fall on the words that matter.",
    "loudness_varies_less": "the loudness varies less. Stress the words that matter.",
    "long_pause": "You pause for %(seconds)s seconds.",
    "rehearse_the_join": "Rehearse the way into what comes next.",
    "fast": "You speak quickly here. Slow down, and breathe between sentences.",
    "slow": "You speak slowly here. Rehearse this part until it flows.",
    "out_of_view": "You are out of view for %(seconds)s seconds.",
    "turned_away": "Your head is turned away for %(seconds)s seconds.",
    "face_the_camera": "Try facing the camera.",
    "eyes_on_script": "You look down or to the side for %(seconds)s seconds.",
    "move_the_notes": "If you use notes, try putting them beside the camera.",
    "gesturing": "You use your hands here, which can help listeners to follow.",
    "too_short": "The recording is under %(seconds)s seconds long.",
    "check_the_file": "Check that you chose the right file.",
    "truncated": "The file is cut off before its end. Copy or export it again, and hand that in.",
    "no_audio": "The recording has no sound. Turn the microphone on and record again.",
    "silent": "No speech can be heard. Check that the microphone is not muted, and record again.",
    "wrong_language": "The speech is not in the language that was asked for. Check that you chose the right file.",
    "no_video": "The recording has sound but no picture. If a video was asked for, record again with the camera on.",
    "no_presenter": "No presenter can be seen. If you should be in the picture, record again with your face in view.",
    "dark": "The picture is too dark. Turn on a lamp in front of you, or face a window, and record again.",
    "backlit": "The light is behind you, so your face is in shadow. Turn to face the window or lamp, and record again.",
    "blurred": "The picture is blurred. Wipe the lens, let the camera focus on your face, and record or export at a higher quality.",
    "frozen": "Your picture stands still. Close other programs, check that the camera's picture moves, and record again.",
    "noisy": "Noise covers the voice. Record again in a quieter place, away from fans and other people, and closer to the microphone.",
    "clipped": "The sound is so loud that it distorts. Turn the microphone's level down, or move further from it, and record again.",
    "quiet": "The voice is very quiet. Move closer to the microphone, or turn its level up, and record again.",
    "dropouts": "The sound drops out. Use a wired or built-in microphone, check that it stays on, and record again.",
    "muffled": "The sound is so compressed that words are unclear. Record or export it at a higher quality.",
    "not_a_recording": "This file is not a video or sound recording that can be read: it may be a document, a photo, a link or a playlist. Hand in the recording itself, for example as MP4 or WebM.",
    "a_folder": "This is a folder. Choose the file of the recording.",
    "no_file": "There is no such file. Choose the file of the recording.",
    "forbidden": "This file may not be read. Check its permissions.",
    "unfinished": "This video is incomplete: it was cut off while being saved or copied. Save or copy it again, check that it plays, and hand it in again.",
    "empty": "This file is empty. Check that the recording plays, and hand it in again.",
    "still": "This is a still picture, not a video. Hand in a recording of your talk.",
    "nothing_to_decode": "This file has no picture or sound that can be read. Export the recording again as MP4 (H.264 and AAC), and hand that in.",
    "over_seconds": "This recording is longer than the limit of %(limit)s seconds.",
    "over_minutes": "This recording is longer than the limit of %(limit)s minutes.",
    "over_megabytes": "This file is larger than the limit of %(limit)s MB.",
    "over_gigabytes": "This file is larger than the limit of %(limit)s GB.",
    "over_pixels": "This video's picture, %(width)s by %(height)s, is larger than the limit of %(limit)s megapixels.",
    "shorten": "Hand in a shorter one.",
    "compress": "Export it at a lower quality, such as 720p, and hand that in.",
    "scale_down": "Export it at a lower resolution, such as 720p, and hand that in.",
}


def _pattern(wording: str) -> re.Pattern[str]:
    """A key term is a teacher's own text. Any other blank holds a figure."""
    pattern = re.escape(wording).replace(r"%\(term\)s", "(?P<term>.+?)")
    pattern = re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>\\d[\\d.:e+%-]*)", pattern)
    return re.compile(pattern + r"(?: (?=.)|\Z)", re.DOTALL)


PATTERNS = {code: _pattern(wording) for code, wording in WORDINGS.items()}


@lru_cache(4096)
def coded(message: str) -> str | list[Any]:
    """From the first part that is not recognised, it stays plain text."""
    parts: list[Any] = []
    rest = message
    while found := {code: m for code, each in PATTERNS.items() if (m := each.match(rest))}:
        # Two measures can give the same advice, and the finding tells whose it is.
        measure = parts[0]["code"].partition(".")[0] if parts else ""
        code = max(found, key=lambda code: (found[code].end(), code.startswith(measure)))
        parts.append({"code": code, "values": found[code].groupdict()})
        rest = rest[found[code].end() :]
    return [*parts, *filter(None, [rest])] if parts else message


def _entries(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [each | {"message": coded(each["message"])} for each in entries]


def _result(result: dict[str, Any]) -> dict[str, Any]:
    if "format" in result:
        return result
    lists = {name: _entries(result[name]) for name in LISTS_OF_MESSAGES if name in result}
    return result | lists | {"reasons": [*map(coded, result.get("reasons", ()))], "format": 2}


def _problems(problems: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return _entries(problems) if all(isinstance(p["message"], str) for p in problems) else problems


def _refusal(text: str) -> str:
    parts = coded(text)
    return parts if isinstance(parts, str) else json.dumps(parts)


def _convert(rows: Any, column: str, convert: Callable[[Any], Any]) -> None:
    """By key, a few rows at a time: one result can be a megabyte."""
    keys = list(rows.values_list("pk", flat=True))
    for start in range(0, len(keys), ROWS_AT_ONCE):
        batch = rows.filter(pk__in=keys[start : start + ROWS_AT_ONCE])
        for key, stored in list(batch.values_list("pk", column)):
            if (converted := convert(stored)) != stored:
                rows.filter(pk=key).update(**{column: converted})


def store_codes(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("cies_app", model)._base_manager.using(schema_editor.connection.alias)

    _convert(rows("Assessment"), "result", _result)
    _convert(rows("Submission").filter(early_problems__isnull=False), "early_problems", _problems)
    for model in ("Submission", "Upload", "ImportEntry"):
        _convert(rows(model).exclude(refusal=""), "refusal", _refusal)


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0001_initial")]

    operations = [migrations.RunPython(store_codes, migrations.RunPython.noop)]
