package dev.waybill.jms.message;

import static dev.waybill.jms.message.Trips.deliver;
import static dev.waybill.jms.message.Trips.receive;
import static dev.waybill.jms.message.Trips.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.engine.message.Body;
import jakarta.jms.BytesMessage;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.StreamMessage;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BodiesTest {
    @Test
    void bytesAreWrittenAsDataOutputWritesThemAndReadBack() throws Exception {
        BytesMessage message = JmsMessages.bytes();
        for (Object value : List.of(true, (byte) -1, (short) -2, 'é', 3, 4L, 5f, 6.0, "a\0\ud83d")) {
            message.writeObject(value);
        }
        var expected = new ByteArrayOutputStream();
        var out = new DataOutputStream(expected);
        out.writeBoolean(true);
        out.writeByte(-1);
        out.writeShort(-2);
        out.writeChar('é');
        out.writeInt(3);
        out.writeLong(4);
        out.writeFloat(5);
        out.writeDouble(6);
        out.writeUTF("a\0\ud83d");
        BytesMessage in = deliver(message, BytesMessage.class);

        assertThat(in.getBody(byte[].class)).isEqualTo(expected.toByteArray());
        assertThat(List.<Object>of(
                        in.readBoolean(),
                        in.readUnsignedByte(),
                        in.readUnsignedShort(),
                        in.readChar(),
                        in.readInt(),
                        in.readLong(),
                        in.readFloat(),
                        in.readDouble(),
                        in.readUTF()))
                .containsExactly(true, 255, 65534, 'é', 3, 4L, 5f, 6.0, "a\0\ud83d");
        assertThat(in.readBytes(new byte[1])).isEqualTo(-1);
        assertThat(in.getBodyLength()).isEqualTo(expected.size());
    }

    @Property(seed = "1", tries = 200)
    void everySendKeepsTheBytesThatWereWrittenBeforeIt(@ForAll @Size(max = 8) List<byte[]> writes) throws Exception {
        BytesMessage message = JmsMessages.bytes();
        var written = new ByteArrayOutputStream();
        List<byte[]> expected = new ArrayList<>();
        List<Body> sent = new ArrayList<>();
        for (byte[] chunk : writes) {
            byte[] reused = chunk.clone();
            message.writeBytes(reused);
            Arrays.fill(reused, (byte) 77);
            written.write(chunk);
            expected.add(written.size() == 0 ? null : written.toByteArray());
            sent.add(send(message).body());
        }
        message.clearBody();
        message.writeLong(-1);

        assertThat(sent.stream().map(Body::bytes).toList()).containsExactlyElementsOf(expected);
    }

    @Test
    void aReceiverCannotChangeTheBytesThatOthersGet() throws Exception {
        BytesMessage message = JmsMessages.bytes();
        message.writeBytes(new byte[] {1, 2});
        var sent = send(message);
        BytesMessage first = receive(sent, BytesMessage.class);

        first.getBody(byte[].class)[0] = 9;
        first.readByte();
        assertThat(send(first).body().bytes()).containsExactly(1, 2);
        first.clearBody();
        first.writeByte((byte) 9);
        assertThat(sent.body().bytes()).containsExactly(1, 2);
    }

    @Test
    void bytesAndStreamsAreWriteOnlyUntilResetAndReadOnlyAfter() throws Exception {
        BytesMessage bytes = JmsMessages.bytes();
        StreamMessage stream = JmsMessages.stream();
        bytes.writeInt(1);
        stream.writeInt(1);

        assertThat(bytes.isBodyAssignableTo(String.class)).isFalse();
        assertThatThrownBy(bytes::getBodyLength).isInstanceOf(MessageNotReadableException.class);
        assertThatThrownBy(bytes::readInt).isInstanceOf(MessageNotReadableException.class);
        assertThatThrownBy(stream::readInt).isInstanceOf(MessageNotReadableException.class);
        bytes.reset();
        stream.reset();
        assertThatThrownBy(() -> bytes.writeInt(2)).isInstanceOf(MessageNotWriteableException.class);
        assertThatThrownBy(() -> stream.writeInt(2)).isInstanceOf(MessageNotWriteableException.class);
        assertThat(bytes.readInt()).isEqualTo(1);
        assertThat(stream.readInt()).isEqualTo(1);
        assertThatThrownBy(bytes::readByte).isInstanceOf(MessageEOFException.class);
        assertThatThrownBy(stream::readObject).isInstanceOf(MessageEOFException.class);
    }

    @Test
    void aFailedReadDoesNotMoveOn() throws Exception {
        BytesMessage bytes = JmsMessages.bytes();
        bytes.writeBytes(new byte[] {0, 1, (byte) 0xff});
        bytes.reset();
        StreamMessage stream = JmsMessages.stream();
        stream.writeString("seven");
        stream.reset();

        assertThatThrownBy(bytes::readInt).isInstanceOf(MessageEOFException.class);
        assertThatThrownBy(bytes::readUTF).isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> bytes.readBytes(new byte[1], 2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(bytes.readShort()).isEqualTo((short) 1);
        assertThatThrownBy(stream::readInt).isInstanceOf(NumberFormatException.class);
        assertThatThrownBy(stream::readChar).isInstanceOf(MessageFormatException.class);
        assertThat(stream.readString()).isEqualTo("seven");
    }

    @Test
    void aStreamHandsOutAByteArrayInPiecesAndSaysWhereItEnds() throws Exception {
        StreamMessage message = JmsMessages.stream();
        message.writeBytes(new byte[] {0, 1, 2, 3, 0}, 1, 3);
        message.writeBytes(new byte[] {4, 5});
        message.writeBytes(new byte[0]);
        message.writeObject(null);
        message.writeInt(6);
        StreamMessage in = deliver(message, StreamMessage.class);
        byte[] piece = new byte[2];

        assertThat(in.readBytes(piece)).isEqualTo(2);
        assertThatThrownBy(in::readObject).isInstanceOf(MessageFormatException.class);
        assertThat(in.readBytes(piece)).isEqualTo(1);
        assertThat(piece).startsWith(3);
        assertThat(List.of(in.readBytes(piece), in.readBytes(piece), in.readBytes(piece), in.readBytes(piece)))
                .containsExactly(2, -1, 0, -1);
        assertThat(in.readInt()).isEqualTo(6);
    }

    @Test
    void mapsAndStreamsShareNoArrayWithTheApplication() throws Exception {
        byte[] array = {1};
        MapMessage map = JmsMessages.map();
        map.setBytes("a", array);
        map.setObject("b", array);
        StreamMessage stream = JmsMessages.stream();
        stream.writeObject(array);
        stream.reset();

        array[0] = 2;
        map.getBytes("a")[0] = 3;
        ((byte[]) map.getBody(Map.class).get("b"))[0] = 4;
        ((byte[]) stream.readObject())[0] = 5;

        assertThat(map.getBytes("a")).containsExactly(1);
        assertThat(map.getBytes("b")).containsExactly(1);
        assertThat(deliver(stream, StreamMessage.class).readObject()).isEqualTo(new byte[] {1});
    }

    @Test
    void aMapOrStreamChangedBetweenSendsIsSentAsItWasEachTime() throws Exception {
        MapMessage map = JmsMessages.map();
        StreamMessage stream = JmsMessages.stream();
        map.setInt("n", 1);
        stream.writeInt(1);
        MapMessage firstMap = deliver(map, MapMessage.class);
        StreamMessage firstStream = deliver(stream, StreamMessage.class);
        map.setInt("n", 2);
        stream.writeInt(2);
        StreamMessage secondStream = deliver(stream, StreamMessage.class);

        assertThat(firstMap.getInt("n")).isEqualTo(1);
        assertThat(deliver(map, MapMessage.class).getInt("n")).isEqualTo(2);
        assertThat(firstStream.readInt()).isEqualTo(1);
        assertThatThrownBy(firstStream::readInt).isInstanceOf(MessageEOFException.class);
        assertThat(List.of(secondStream.readInt(), secondStream.readInt())).containsExactly(1, 2);
        assertThatThrownBy(() -> firstMap.setInt("n", 3)).isInstanceOf(MessageNotWriteableException.class);
    }

    @Test
    void aValueThatABodyCannotHoldIsRefused() {
        assertThatThrownBy(() -> JmsMessages.map().setObject("n", List.of()))
                .isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> JmsMessages.map().setInt("", 1)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> JmsMessages.map().setBytes("n", new byte[1], 0, 2))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> JmsMessages.stream().writeObject(new int[0]))
                .isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> JmsMessages.bytes().writeObject(List.of())).isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> JmsMessages.bytes().writeObject(null)).isInstanceOf(NullPointerException.class);
        assertThatThrownBy(() -> JmsMessages.bytes().writeUTF("x".repeat(65_536)))
                .isInstanceOf(MessageFormatException.class);
    }
}
