from google.protobuf import empty_pb2 as _empty_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Batch(_message.Message):
    __slots__ = ("problem", "opening", "samples")
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    OPENING_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    problem: str
    opening: bool
    samples: _containers.RepeatedCompositeFieldContainer[Sample]
    def __init__(self, problem: _Optional[str] = ..., opening: _Optional[bool] = ..., samples: _Optional[_Iterable[_Union[Sample, _Mapping]]] = ...) -> None: ...

class Sample(_message.Message):
    __slots__ = ("channel", "value", "age_s")
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    AGE_S_FIELD_NUMBER: _ClassVar[int]
    channel: str
    value: float
    age_s: float
    def __init__(self, channel: _Optional[str] = ..., value: _Optional[float] = ..., age_s: _Optional[float] = ...) -> None: ...

class Plugged(_message.Message):
    __slots__ = ("plugged",)
    PLUGGED_FIELD_NUMBER: _ClassVar[int]
    plugged: bool
    def __init__(self, plugged: _Optional[bool] = ...) -> None: ...

class Sentence(_message.Message):
    __slots__ = ("text", "language")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    text: str
    language: str
    def __init__(self, text: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

class Question(_message.Message):
    __slots__ = ("product", "done", "open", "worker", "traits_json")
    PRODUCT_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    WORKER_FIELD_NUMBER: _ClassVar[int]
    TRAITS_JSON_FIELD_NUMBER: _ClassVar[int]
    product: str
    done: _containers.RepeatedScalarFieldContainer[str]
    open: _containers.RepeatedScalarFieldContainer[str]
    worker: str
    traits_json: str
    def __init__(self, product: _Optional[str] = ..., done: _Optional[_Iterable[str]] = ..., open: _Optional[_Iterable[str]] = ..., worker: _Optional[str] = ..., traits_json: _Optional[str] = ...) -> None: ...

class Ranking(_message.Message):
    __slots__ = ("ranked",)
    class Choice(_message.Message):
        __slots__ = ("step", "p")
        STEP_FIELD_NUMBER: _ClassVar[int]
        P_FIELD_NUMBER: _ClassVar[int]
        step: str
        p: float
        def __init__(self, step: _Optional[str] = ..., p: _Optional[float] = ...) -> None: ...
    RANKED_FIELD_NUMBER: _ClassVar[int]
    ranked: _containers.RepeatedCompositeFieldContainer[Ranking.Choice]
    def __init__(self, ranked: _Optional[_Iterable[_Union[Ranking.Choice, _Mapping]]] = ...) -> None: ...
