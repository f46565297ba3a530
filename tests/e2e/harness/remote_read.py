"""A client for Prometheus's remote read protocol, written from its .proto files and sharing nothing with the server."""

import struct

import snappy

HEADERS = {
    "Content-Type": "application/x-protobuf",
    "Content-Encoding": "snappy",
    "X-Prometheus-Remote-Read-Version": "0.1.0",
}
STALE = "stale"

_OPERATORS = {"=": 0, "!=": 1, "=~": 2, "!~": 3}
_STALE_BITS = struct.pack("<Q", 0x7FF0000000000002)


def query(start, end, *matchers, hints_end=None):
    """One query. Times are in seconds, and a matcher is (label, operator, value)."""
    message = _number(1, _millis(start)) + _number(2, _millis(end))
    for label, operator, value in matchers:
        message += _bytes(3, _number(1, _OPERATORS[operator]) + _bytes(2, label.encode()) + _bytes(3, value.encode()))
    if hints_end is not None:
        message += _bytes(4, _number(3, _millis(start)) + _number(4, _millis(hints_end)))
    return message


def request_body(*queries):
    return snappy.compress(b"".join(_bytes(1, message) for message in queries))


def post(exporter, body, headers=None):
    return exporter.request("POST", "/api/v1/read", body, HEADERS | (headers or {}))


def read_all(exporter, *queries):
    """For each query a list of (labels, [(seconds, value or STALE)]), all in the order sent."""
    response = post(exporter, request_body(*queries))
    assert response.status == 200, response
    assert response.headers["Content-Type"] == "application/x-protobuf"
    assert response.headers["Content-Encoding"] == "snappy"
    results = _fields(snappy.uncompress(response.body)).get(1, [])
    return [[_series(series) for series in _fields(result).get(1, [])] for result in results]


def read(exporter, start, end, *matchers, **options):
    [result] = read_all(exporter, query(start, end, *matchers, **options))
    return result


def _series(message):
    fields = _fields(message)
    labels = {label[1][0].decode(): label[2][0].decode() for label in map(_fields, fields[1])}
    samples = []
    for sample in map(_fields, fields.get(2, [])):
        [bits], [millis] = sample.get(1, [bytes(8)]), sample.get(2, [0])
        samples.append((millis / 1000, STALE if bits == _STALE_BITS else struct.unpack("<d", bits)[0]))
    return labels, samples


def _millis(seconds):
    return round(seconds * 1000)


def _varint(value):
    value &= (1 << 64) - 1
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(encoded) + bytes([value])


def _number(field, value):
    return _varint(field << 3) + _varint(value)


def _bytes(field, value):
    return _varint(field << 3 | 2) + _varint(len(value)) + value


def _fields(message):
    """{field number: [values]}. A double stays as its eight bytes."""
    position = 0

    def varint():
        nonlocal position
        value = shift = 0
        while True:
            byte = message[position]
            position += 1
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    fields = {}
    while position < len(message):
        number, wire_type = divmod(varint(), 8)
        if wire_type == 0:
            value = varint()
        else:
            size = 8 if wire_type == 1 else varint()
            value = message[position:position + size]
            position += size
        fields.setdefault(number, []).append(value)
    return fields
