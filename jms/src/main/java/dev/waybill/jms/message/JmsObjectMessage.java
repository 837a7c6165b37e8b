package dev.waybill.jms.message;

import dev.waybill.engine.message.Body;
import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A serialized object. It stays bytes until it is asked for, and each reader gets a copy of its own. */
final class JmsObjectMessage extends JmsMessage implements ObjectMessage {
    private byte @Nullable [] serialized;

    JmsObjectMessage() {}

    JmsObjectMessage(Body body) {
        serialized = body.bytes();
    }

    @Override
    public void setObject(@Nullable Serializable object) throws JMSException {
        checkWritable();
        serialized = object == null ? null : serialize(object);
    }

    @Override
    public @Nullable Serializable getObject() throws JMSException {
        if (serialized == null) {
            return null;
        }
        try (var in = new FilteredObjectInput(serialized, AllowedClasses.configured())) {
            return (Serializable) in.readObject();
        } catch (IOException | ClassNotFoundException | RuntimeException failure) {
            throw JmsErrors.linked(Values.malformed("The object cannot be read: " + describe(failure)), failure);
        } catch (StackOverflowError endless) {
            // A collection that holds itself is shallow in the stream, but has no end when a set hashes it.
            throw Values.malformed("The object cannot be read: it refers to itself without end");
        }
    }

    @Override
    Body encodeBody() {
        return new Body(Body.Type.OBJECT, serialized);
    }

    @Override
    @Nullable
    Object bodyValue() throws JMSException {
        return getObject();
    }

    @Override
    long roughBodyBytes() {
        return Values.roughBytes(serialized);
    }

    @Override
    void discardBody() {
        serialized = null;
    }

    private static byte[] serialize(Serializable object) throws JMSException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        } catch (IOException failure) {
            throw JmsErrors.linked(Values.malformed("The object cannot be serialized: " + failure), failure);
        }
        return bytes.toByteArray();
    }

    /** The stream wraps a filter's reason, and the text may quote the message's own bytes. */
    private static String describe(Exception failure) {
        Throwable reason = Objects.requireNonNullElse(failure.getCause(), failure);
        return reason.toString().replaceAll("\\p{C}", "?");
    }
}
