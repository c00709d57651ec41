from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Nothing(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Assignment(_message.Message):
    __slots__ = ("product_json", "table_json")
    PRODUCT_JSON_FIELD_NUMBER: _ClassVar[int]
    TABLE_JSON_FIELD_NUMBER: _ClassVar[int]
    product_json: str
    table_json: str
    def __init__(self, product_json: _Optional[str] = ..., table_json: _Optional[str] = ...) -> None: ...

class Report(_message.Message):
    __slots__ = ("problem", "side", "parts", "sights", "doubts", "stock", "positions", "opening")
    class PartsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class SightsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    class StockEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class PositionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Point
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Point, _Mapping]] = ...) -> None: ...
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    SIDE_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    SIGHTS_FIELD_NUMBER: _ClassVar[int]
    DOUBTS_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    OPENING_FIELD_NUMBER: _ClassVar[int]
    problem: str
    side: str
    parts: _containers.ScalarMap[str, str]
    sights: _containers.ScalarMap[str, str]
    doubts: _containers.RepeatedScalarFieldContainer[str]
    stock: _containers.ScalarMap[str, int]
    positions: _containers.MessageMap[str, Point]
    opening: bool
    def __init__(self, problem: _Optional[str] = ..., side: _Optional[str] = ..., parts: _Optional[_Mapping[str, str]] = ..., sights: _Optional[_Mapping[str, str]] = ..., doubts: _Optional[_Iterable[str]] = ..., stock: _Optional[_Mapping[str, int]] = ..., positions: _Optional[_Mapping[str, Point]] = ..., opening: _Optional[bool] = ...) -> None: ...

class Point(_message.Message):
    __slots__ = ("x", "y", "z")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    z: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., z: _Optional[float] = ...) -> None: ...

class Channels(_message.Message):
    __slots__ = ("colour", "depth", "cloud")
    COLOUR_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    CLOUD_FIELD_NUMBER: _ClassVar[int]
    colour: bool
    depth: bool
    cloud: bool
    def __init__(self, colour: _Optional[bool] = ..., depth: _Optional[bool] = ..., cloud: _Optional[bool] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ("width", "height", "time_s", "colour", "depth", "cloud")
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    COLOUR_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    CLOUD_FIELD_NUMBER: _ClassVar[int]
    width: int
    height: int
    time_s: float
    colour: bytes
    depth: bytes
    cloud: bytes
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., time_s: _Optional[float] = ..., colour: _Optional[bytes] = ..., depth: _Optional[bytes] = ..., cloud: _Optional[bytes] = ...) -> None: ...

class Jpeg(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class Rating(_message.Message):
    __slots__ = ("value",)
    VALUE_FIELD_NUMBER: _ClassVar[int]
    value: float
    def __init__(self, value: _Optional[float] = ...) -> None: ...

class Grey(_message.Message):
    __slots__ = ("level",)
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    level: int
    def __init__(self, level: _Optional[int] = ...) -> None: ...

class Calibration(_message.Message):
    __slots__ = ("json",)
    JSON_FIELD_NUMBER: _ClassVar[int]
    json: str
    def __init__(self, json: _Optional[str] = ...) -> None: ...

class Example(_message.Message):
    __slots__ = ("contents", "side")
    class ContentsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CONTENTS_FIELD_NUMBER: _ClassVar[int]
    SIDE_FIELD_NUMBER: _ClassVar[int]
    contents: _containers.ScalarMap[str, str]
    side: str
    def __init__(self, contents: _Optional[_Mapping[str, str]] = ..., side: _Optional[str] = ...) -> None: ...

class Count(_message.Message):
    __slots__ = ("pictures",)
    PICTURES_FIELD_NUMBER: _ClassVar[int]
    pictures: int
    def __init__(self, pictures: _Optional[int] = ...) -> None: ...

class Verdict(_message.Message):
    __slots__ = ("confused", "needs_mark", "has_network")
    class Pair(_message.Message):
        __slots__ = ("names",)
        NAMES_FIELD_NUMBER: _ClassVar[int]
        names: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, names: _Optional[_Iterable[str]] = ...) -> None: ...
    CONFUSED_FIELD_NUMBER: _ClassVar[int]
    NEEDS_MARK_FIELD_NUMBER: _ClassVar[int]
    HAS_NETWORK_FIELD_NUMBER: _ClassVar[int]
    confused: _containers.RepeatedCompositeFieldContainer[Verdict.Pair]
    needs_mark: bool
    has_network: bool
    def __init__(self, confused: _Optional[_Iterable[_Union[Verdict.Pair, _Mapping]]] = ..., needs_mark: _Optional[bool] = ..., has_network: _Optional[bool] = ...) -> None: ...

class Scene(_message.Message):
    __slots__ = ("screen", "width", "width_mm", "hand", "unplugged")
    SCREEN_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    WIDTH_MM_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    UNPLUGGED_FIELD_NUMBER: _ClassVar[int]
    screen: bytes
    width: int
    width_mm: float
    hand: Point
    unplugged: bool
    def __init__(self, screen: _Optional[bytes] = ..., width: _Optional[int] = ..., width_mm: _Optional[float] = ..., hand: _Optional[_Union[Point, _Mapping]] = ..., unplugged: _Optional[bool] = ...) -> None: ...
