"""Qpid Proton against the echo MDB. Prints a line for each case, which the test compares."""
import sys
import uuid
from proton import Message, symbol, ubyte, ulong
from proton.reactor import DurableSubscription, Container, Selector
from proton.utils import BlockingConnection, LinkDetached

url, password = sys.argv[1:]


def connect(name="python"):
    container = Container()
    container.container_id = name
    return BlockingConnection(url, container=container, user="ann", password=password, allow_insecure_mechs=True, timeout=60)


connection = connect()
replies = connection.create_receiver(None, dynamic=True)
echo = connection.create_sender("echo")


def ask(message_id, **fields):
    echo.send(Message(id=message_id, reply_to=replies.remote_source.address, properties={"number": 21}, **fields))
    reply = replies.receive()
    replies.accept()
    assert reply.correlation_id == message_id, reply.correlation_id
    assert reply.properties["sender"] == "ann" and reply.properties["doubled"] == 42, reply.properties
    assert reply.durable
    print(reply.subject, ascii(reply.body))


ask("plain", body="Gr\u00fc\u00dfe")
ask(uuid.uuid4(), body=b"\x00\xff")
ask(ulong(7), body=b"\x01", inferred=True)
ask(b"\x07", body=b'{"a":1}', inferred=True, content_type="application/json")
ask("ID:map", body={"a": ubyte(200), "b": symbol("s"), "c": None})
ask("list", body=[1, "two", 3.0, True, None, b"x"])
ask("object", body=b"\xac\xed\x00\x05t\x00\x02hi", inferred=True, content_type="application/x-java-serialized-object")
ask("none")

for body in ({"nested": {}}, 42):
    refused = echo.send(Message(body=body), error_states=[])
    print(refused.remote.condition.name, refused.remote.condition.info["waybill-code"])

for attach in (connection.create_sender, connection.create_receiver):
    try:
        attach("secret")
    except LinkDetached as refusal:
        print(refusal.condition)

terms = [DurableSubscription(), Selector("size > 1")]
connection.create_receiver("news", name="daily", options=terms)
connection.close()
connection = connect()
news = connection.create_sender("news")
for size in (1, 2):
    news.send(Message(body="size %d" % size, properties={"size": size}))
print(connection.create_receiver("news", name="daily", options=terms).receive().body)
connection.close()
del replies  # Its finalizer cannot run once Python is shutting down.
