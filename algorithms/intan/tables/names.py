"""What a column's name says about it, in English and Russian."""

import re
from functools import lru_cache

_KEY = r"id|no|nr|num|number|code|name|ид|номер|код|шифр|имя"
_OWNER = (
    r"patient|subject|participant|person|speaker|donor|animal|mouse|individual|family|writer|user"
    r"|пациента?|больно(?:й|го)|испытуем(?:ый|ого)|участника?|диктора?|донора?|животно(?:е|го)"
)
_TARGETS = [  # The surest first.
    re.compile(pattern)
    for pattern in (
        r"(class|target|label)( (label|name|id|code|variable))?|classes|labels|класс|метка( класса)?"
        r"|целев(ая переменная|ой признак)",
        r"diagnosis|outcome|species|диагноз|исход|образ",
    )
]
# Names that mean the class only where nothing surer is present.
_WEAK_TARGET = re.compile(
    r"y|group|category|type|status|result|response|condition|phenotype|variety|cultivar|disease|survived"
    r"|группа|категория|тип|вид|сорт|порода|статус|результат"
)
_ID = re.compile(
    rf"id|uid|uuid|index|idx|№|№ ?п ?/? ?п|#|unnamed: 0|row ?names?|фио|идентификатор|.+ id|(id|№|номер) .+"
    rf"|(sample|case|record|row|object|specimen|serial) ?({_KEY})|(код|шифр) (образца|пробы|объекта)"
)
_WEAK_ID = re.compile(rf"{_KEY}|n|sample|case|record|row|object|specimen|образец|проба|объект|скважина")
_GROUP = re.compile(rf"(({_KEY}|№) )?({_OWNER})( ?({_KEY}|№))?|group id")
_FEATURES = re.compile(r"(gene|probe|probe ?set|feature|ген|признак)s?( ?(id|name|symbol))?|id ref")
_TOTAL = re.compile(r"(grand )?totals?|sum|mean|average|median|sd|итого|всего|сумма|среднее|медиана")
_DATE = re.compile(r"(.+ )?(date|дата)( .+)?")
_SEX = re.compile(r"sex|gender|пол")


@lru_cache(maxsize=8)
def plain(name: str) -> str:
    """Makes "patient id" of PatientID or patient_id."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=I[Dd]$)", " ", name)
    return " ".join(re.split(r"[\s_.-]+", spaced.casefold())).strip(" :")


def target_rank(name: str) -> int | None:
    """0 for the surest names of a class column, None for a name that is not one."""
    return next((rank for rank, pattern in enumerate(_TARGETS) if pattern.fullmatch(plain(name))), None)


def may_be_target(name: str) -> bool:
    return bool(_WEAK_TARGET.fullmatch(plain(name)))


def is_id(name: str) -> bool:
    return bool(_ID.fullmatch(plain(name)))


def may_be_id(name: str) -> bool:
    return bool(_WEAK_ID.fullmatch(plain(name)))


def is_group(name: str) -> bool:
    return bool(_GROUP.fullmatch(plain(name)))


def heads_feature_names(name: str) -> bool:
    return bool(_FEATURES.fullmatch(plain(name)))


def is_total(name: str) -> bool:
    return bool(_TOTAL.fullmatch(plain(name)))


def is_date(name: str) -> bool:
    return bool(_DATE.fullmatch(plain(name)))


def is_sex(name: str) -> bool:
    return bool(_SEX.fullmatch(plain(name)))
