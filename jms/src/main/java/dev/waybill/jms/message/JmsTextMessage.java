package dev.waybill.jms.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Body;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import org.jspecify.annotations.Nullable;

/** Text, which is decoded when first read. What was received is sent on as it came. */
final class JmsTextMessage extends JmsMessage implements TextMessage {
    private @Nullable String text;
    private byte @Nullable [] encoded;

    JmsTextMessage() {}

    JmsTextMessage(Body body) {
        encoded = body.bytes();
    }

    @Override
    public void setText(@Nullable String text) throws JMSException {
        checkWritable();
        this.text = text;
        encoded = null;
    }

    @Override
    public @Nullable String getText() {
        if (text == null && encoded != null) {
            text = new String(encoded, UTF_8);
        }
        return text;
    }

    @Override
    Body encodeBody() {
        return new Body(Body.Type.TEXT, encoded == null && text != null ? Utf8.encode(text) : encoded);
    }

    @Override
    @Nullable
    Object bodyValue() {
        return getText();
    }

    @Override
    long roughBodyBytes() {
        return Values.roughBytes(encoded != null ? encoded : text);
    }

    @Override
    void discardBody() {
        text = null;
        encoded = null;
    }
}
