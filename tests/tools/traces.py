"""Two readers of a Perfetto trace that give the same rows: a decoder, and the trace processor."""

import json
import struct
import subprocess
from collections import defaultdict, namedtuple
from pathlib import Path

Slice = namedtuple("Slice", "ts dur name track is_gpu arguments")
Sample = namedtuple("Sample", "ts track value unit")
Trace = namedtuple("Trace", "slices samples processes")

BOOTTIME = 6
UNITS = {1: "ns", 3: "bytes"}


def take_varint(data, place):
    value = shift = 0
    while data[place] & 0x80:
        value |= (data[place] & 0x7F) << shift
        place, shift = place + 1, shift + 7
    return value | data[place] << shift, place + 1


def decode(data):
    """{field: values}. A value is an int, a float or bytes."""
    fields, place = defaultdict(list), 0
    while place < len(data):
        tag, place = take_varint(data, place)
        if tag & 7 == 1:
            value, place = struct.unpack_from("<d", data, place)[0], place + 8
        else:
            value, place = take_varint(data, place)
        if tag & 7 == 2:
            assert place + value <= len(data)
            value, place = data[place:place + value], place + value
        fields[tag >> 3].append(value)
    return dict(fields)


def single(data):
    """The same for a message in which no field repeats."""
    return {field: value for field, (value,) in decode(data).items()}


def text_of(value):
    return value.decode() if isinstance(value, bytes) else str(value)


class Decoder:
    """Holds a trace to what the trace processor needs, but would not complain of."""

    def __init__(self):
        self.tracks, self.names, self.contexts, self.open = {}, {}, set(), {}
        self.trace = Trace([], [], {})

    def read(self, data):
        for number, packet in enumerate(map(single, decode(data)[1])):
            assert packet[10] and packet[13] == (2 if number else 1)
            assert 8 not in packet or packet[58] == BOOTTIME
            for field, add in ((60, self.track), (12, self.interned), (11, self.event),
                               (53, self.stage)):
                if field in packet:
                    add(decode(packet[field]), packet.get(8))
        assert not self.open
        return self.trace

    def track(self, track, _):
        if 3 in track:
            process = single(track[3][0])
            self.trace.processes[process[1]] = text_of(process[6])
        else:
            assert track[5][0] in self.tracks
        self.tracks[track[1][0]] = track

    def interned(self, data, _):
        self.contexts.update(single(context)[1] for context in data.get(23, []))
        self.names.update((each[1], text_of(each[2])) for each in map(single, data.get(24, [])))

    def event(self, event, ts):
        (kind,), (uuid,) = event[9], event[11]
        track = text_of(self.tracks[uuid][2][0])
        if kind == 4:
            unit = UNITS.get(single(self.tracks[uuid][8][0]).get(3))
            self.trace.samples.append(Sample(ts, track, event[44][0], unit))
        elif kind == 2:
            begun = self.open.pop(uuid)
            self.trace.slices.append(begun._replace(dur=ts - begun.ts))
        else:
            arguments = {text_of(each.pop(10)): text_of(*each.values())
                         for each in map(single, event[4])}
            begun = Slice(ts, 0, text_of(event[23][0]), track, False, arguments)
            if kind == 1:
                self.open[uuid] = begun
            else:
                self.trace.slices.append(begun)

    def stage(self, stage, ts):
        assert stage[1][0] and stage[5][0] in self.contexts
        arguments = {text_of(each[1]): text_of(each[2]) for each in map(single, stage[6])}
        self.trace.slices.append(Slice(ts, stage[2][0], self.names[stage[14][0]],
                                       self.names[stage[13][0]], True, arguments))


def varint(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def nested(field, body):
    return varint(field << 3 | 2) + varint(len(body)) + body


def request(method, arguments=b""):
    """A TraceProcessorRpc of trace_processor.proto, in its stream."""
    return nested(1, varint(2 << 3) + varint(method) + arguments)


APPEND, FINALIZE, QUERY = 1, 2, 3
# Each row comes back as one JSON text.
TABLES = {
    "errors": "json_array(name, value) from stats where severity != 'info' and value > 0",
    "processes": "json_array(pid, name) from process where pid > 0",
    "samples": "json_array(ts, name, value, unit) from counter "
               "join process_counter_track t on t.id = track_id",
    "slices": "json_array(ts, dur, s.name, t.name, s.id in (select id from gpu_slice), "
              "json((select json_group_object(replace(key, 'debug.', ''), display_value) "
              "from args where arg_set_id = s.arg_set_id))) "
              "from slice s join track t on t.id = track_id",
}


def process(data, ui_folder):
    query = " union all ".join(f"select '{name}', {rest}" for name, rest in TABLES.items())
    requests = (request(APPEND, nested(101, data)) + request(FINALIZE)
                + request(QUERY, nested(103, nested(1, query.encode()))))
    done = subprocess.run(["node", Path(__file__).with_name("trace_processor.mjs"), ui_folder],
                          input=requests, stdout=subprocess.PIPE, timeout=300, check=True)
    appended, _, *answers = map(single, decode(done.stdout)[1])
    assert not single(appended[201]).get(2)
    cells = []
    for result in (decode(answer[203]) for answer in answers):
        assert not any(result.get(2, []))
        for batch in result[3]:
            cells += b"".join(decode(batch).get(5, [])).decode().split("\0")[:-1]
    rows = defaultdict(list)
    for table, row in zip(cells[::2], cells[1::2]):
        rows[table].append(json.loads(row))
    assert not rows["errors"]
    return Trace([Slice(*row) for row in rows["slices"]], [Sample(*row) for row in rows["samples"]],
                 dict(rows["processes"]))
