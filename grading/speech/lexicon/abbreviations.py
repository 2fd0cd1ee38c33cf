"""What short forms and signs stand for. Bars part the choices."""

from typing import NamedTuple


class Currency(NamedTuple):
    name: str
    cents: str
    mandarin: str


CURRENCIES = {
    "$": Currency("dollar|dollars|US dollars", "cent|cents", "美元|美金"),
    "£": Currency("pound|pounds", "pence|penny|p", "英镑"),
    "€": Currency("euro|euros", "cent|cents", "欧元"),
    "¥": Currency("yuan|yen", "fen", "元|块|块钱|日元"),
    "₹": Currency("rupee|rupees", "paise", "卢比"),
}
MONTHS = (  # noqa: SIM905
    "january february march april may june july august september october november december"
).split()
MAGNITUDES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion", "tn": "trillion"}

# Symbols that take a metric prefix, with their English and Mandarin names. Case matters.
_METRIC = {
    "m": ("meter", "米"),
    "g": ("gram", "克"),
    "l": ("liter", "升"),
    "L": ("liter", "升"),
    "s": ("second", "秒"),
    "A": ("amp|ampere", "安|安培"),
    "V": ("volt", "伏|伏特"),
    "W": ("watt", "瓦|瓦特"),
    "Wh": ("watt hour", "瓦时"),
    "J": ("joule", "焦|焦耳"),
    "N": ("newton", "牛|牛顿"),
    "Pa": ("pascal", "帕|帕斯卡"),
    "Hz": ("hertz", "赫|赫兹"),
    "Ω": ("ohm", "欧|欧姆"),
    "B": ("byte", "字节"),
    "bps": ("bits per second", "比特每秒"),
    "mol": ("mole", "摩尔"),
    "cal": ("calorie", "卡|卡路里"),
    "eV": ("electron volt", "电子伏"),
}
_PREFIXES = {
    "": ("", ""),
    "n": ("nano", "纳"),
    "μ": ("micro", "微"),
    "m": ("milli", "毫"),
    "c": ("centi", "厘"),
    "d": ("deci", "分"),
    "k": ("kilo", "千"),
    "K": ("kilo", "千"),
    "M": ("mega", "兆"),
    "G": ("giga", "吉"),
    "T": ("tera", "太"),
}
UNITS = {
    prefix + symbol: (
        "|".join(f"{start} {name}" for name in english.split("|")),
        "|".join(han + name for name in mandarin.split("|")),
    )
    for prefix, (start, han) in _PREFIXES.items()
    for symbol, (english, mandarin) in _METRIC.items()
} | {
    "kg": ("kilogram|kilo", "千克|公斤"),
    "km": ("kilometer", "千米|公里"),
    "kcal": ("kilocalorie|calorie", "千卡|大卡"),
    "dB": ("decibel", "分贝"),
    "K": ("kelvin|thousand", "开|开尔文"),
    "k": ("thousand", "千"),
    "t": ("ton|tonne", "吨"),
    "ha": ("hectare", "公顷"),
    "h": ("hour", "小时"),
    "hr": ("hour", "小时"),
    "min": ("minute|minimum", "分|分钟"),
    "sec": ("second", "秒"),
    "wk": ("week", "周"),
    "yr": ("year", "年"),
    "in": ("inch|inches", "英寸"),
    "ft": ("foot|feet", "英尺"),
    "yd": ("yard", "码"),
    "mi": ("mile", "英里"),
    "oz": ("ounce", "盎司"),
    "lb": ("pound", "磅"),
    "pt": ("pint|point", "品脱"),
    "qt": ("quart", "夸脱"),
    "gal": ("gallon", "加仑"),
    "c": ("cup|cent", "杯"),
    "tsp": ("teaspoon", "茶匙"),
    "tbsp": ("tablespoon", "汤匙"),
    "mph": ("miles per hour|miles an hour", "英里每小时"),
    "kph": ("kilometers per hour|kilometers an hour", "公里每小时"),
    "rpm": ("revolutions per minute", "转每分"),
    "ppm": ("parts per million", ""),
    "psi": ("pounds per square inch", ""),
    "p": ("pence|page", ""),
    "°": ("degree", "度"),
    "°C": ("degree celsius|degrees celsius|degrees centigrade|degrees c|celsius", "摄氏度"),
    "°F": ("degree fahrenheit|degrees fahrenheit|degrees f|fahrenheit", "华氏度"),
}
SIGNS = {
    "%": ("percent", ""),
    "&": ("and", "和"),
    "+": ("plus", "加|正"),
    "−": ("minus|negative", "减|负|零下"),  # noqa: RUF001
    "×": ("times|by|multiplied by", "乘|乘以"),  # noqa: RUF001
    "÷": ("divided by", "除以"),
    "=": ("equals|is|is equal to", "等于"),
    "<": ("less than|is less than|under", "小于"),
    ">": ("greater than|is greater than|more than|over", "大于"),
    "±": ("plus or minus", "正负"),
    "@": ("at", ""),
    "#": ("number|sharp|hash|hashtag", ""),
    "¢": ("cent|cents", "美分"),
    "²": ("squared", "的平方|平方"),
    "³": ("cubed", "的立方|立方"),
    "π": ("pi", "派"),
} | {sign: (each.name, each.mandarin) for sign, each in CURRENCIES.items()}
# In lower case, and without their full stops.
SHORT_FORMS = {
    "eg": "for example|for instance",
    "ie": "that is",
    "etc": "et cetera|and so on",
    "vs": "versus",
    "approx": "approximately",
    "max": "maximum",
    "no": "number",
    "pp": "pages",
    "fig": "figure",
    "vol": "volume",
    "ch": "chapter",
    "sq": "square",
    "fl": "fluid",
    "x": "times|by",
    "am": "in the morning",
    "pm": "in the afternoon|in the evening",
    "mr": "mister",
    "mrs": "missus",
    "dr": "doctor|drive",
    "prof": "professor",
    "capt": "captain",
    "gen": "general",
    "gov": "governor",
    "sen": "senator",
    "rev": "reverend",
    "lt": "lieutenant",
    "col": "colonel",
    "jr": "junior",
    "sr": "senior",
    "st": "saint|street",
    "mt": "mount",
    "rd": "road",
    "ave": "avenue",
    "dept": "department",
    "ltd": "limited",
    "inc": "incorporated",
    "ok": "okay",
    "usd": "dollars|US dollars",
    "gbp": "pounds",
    "eur": "euros",
    "rmb": "yuan",
    "mon": "monday",
    "tue": "tuesday",
    "wed": "wednesday",
    "thu": "thursday",
    "fri": "friday",
    "sept": "september",
    "can't": "can not",
    "won't": "will not",
    "let's": "let us",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
    "kinda": "kind of",
} | {month[:3]: month for month in MONTHS}
CONTRACTIONS = {
    "n't": "not",
    "'re": "are",
    "'ve": "have",
    "'ll": "will|shall",
    "'m": "am",
    "'s": "is|has",
    "'d": "would|had",
}
