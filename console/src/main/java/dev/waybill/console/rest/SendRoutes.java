package dev.waybill.console.rest;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.KeyedSend;
import dev.waybill.api.Options;
import dev.waybill.api.TraceContext;
import dev.waybill.api.admin.Right;
import dev.waybill.console.json.Choices;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Sending, which never creates a queue. */
final class SendRoutes {
    private static final int BODY_BYTES = 64 << 20;
    private static final long HIGHEST_PRIORITY = 9;
    private static final Duration LONGEST_TIME = Duration.ofDays(36_500);
    private static final String PROPERTY = "property.";

    /** The parameters that JMS carries as properties. */
    private static final Map<String, String> PROPERTIES =
            Map.of("label", Options.LABEL, "group", MessageJson.GROUP, "recipients", Options.RECIPIENTS);

    private SendRoutes() {}

    static List<Route> all() {
        return List.of(Route.of(
                "POST /queues/{name}/messages?label&priority&correlationId&type&replyTo&delay&ttl&group&persistent"
                        + "&recipients&trace&property.*",
                SendRoutes::send));
    }

    private static Reply send(Call call) throws IOException {
        try (JMSContext jms = call.waybill().connectionFactory().createContext()) {
            Destination target = existing(call, jms, call.required("name"));
            JMSProducer producer = producer(call, jms);
            Map<String, Object> properties = properties(call);
            Optional<String> key = IdempotencyKey.of(call);
            byte[] body = call.body(BODY_BYTES);
            Message message = Payload.toMessage(jms, call.header("Content-Type"), body);
            message.setJMSCorrelationID(call.text("correlationId").orElse(null));
            message.setJMSType(call.text("type").orElse(null));
            message.setJMSReplyTo(
                    call.text("replyTo").map(name -> existing(call, jms, name)).orElse(null));
            setAll(message, properties);
            Optional<TraceContext> trace = TraceContext.parse(
                    call.header(TraceContext.PARENT).orElse(null),
                    call.header(TraceContext.STATE).orElse(null));
            if (trace.isPresent()) {
                trace.get().addTo(message);
            }
            if (key.isEmpty()) {
                producer.send(target, message);
                return Reply.json(201, Map.of("id", message.getJMSMessageID()));
            }
            if (producer.getDeliveryMode() != DeliveryMode.PERSISTENT) {
                throw Problem.badRequest(
                        "An Idempotency-Key needs a persistent message: a restart could lose an express one, and keep its key");
            }
            var terms = new KeyedSend(
                    key.get(),
                    fingerprint(call, body),
                    target,
                    producer.getPriority(),
                    Duration.ofMillis(producer.getDeliveryDelay()),
                    Duration.ofMillis(producer.getTimeToLive()));
            return Reply.json(
                    201, Map.of("id", call.waybill().sendOnce(message, terms).orElseThrow(IdempotencyKey::reused)));
        } catch (JMSException e) {
            throw Payload.unchecked(e);
        }
    }

    private static Destination existing(Call call, JMSContext jms, String name) {
        DestinationInfo found = call.waybill().describe(name, Right.SEND);
        return found.topic() ? jms.createTopic(found.name()) : jms.createQueue(found.name());
    }

    private static JMSProducer producer(Call call, JMSContext jms) {
        return jms.createProducer()
                .setPriority(call.number("priority", 0, HIGHEST_PRIORITY)
                        .map(Long::intValue)
                        .orElse(Message.DEFAULT_PRIORITY))
                .setDeliveryDelay(millis(call, "delay"))
                .setTimeToLive(millis(call, "ttl"))
                .setDeliveryMode(
                        call.flag("persistent").orElse(true) ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
    }

    private static long millis(Call call, String name) {
        Duration time = call.duration(name).orElse(Duration.ZERO);
        if (time.isNegative() || time.compareTo(LONGEST_TIME) > 0) {
            throw Call.invalid(name, "must be from 0 to " + LONGEST_TIME.toDays() + "d");
        }
        return time.toMillis();
    }

    private static Map<String, Object> properties(Call call) {
        Map<String, Object> properties = new TreeMap<>();
        PROPERTIES.forEach((parameter, name) -> call.text(parameter).ifPresent(text -> properties.put(name, text)));
        if (call.flag("trace").orElse(false)) {
            properties.put(Options.TRACE, true);
        }
        call.parameters().forEach((parameter, text) -> {
            if (parameter.startsWith(PROPERTY)) {
                String[] nameAndType = parameter.substring(PROPERTY.length()).split("\\.", 2);
                Object value = nameAndType.length == 1 ? text : typed(parameter, nameAndType[1], text);
                if (nameAndType[0].equals(Payload.TYPE_PROPERTY)) {
                    throw Call.invalid(parameter, "comes from the Content-Type header");
                } else if (properties.put(nameAndType[0], value) != null) {
                    throw Call.invalid(parameter, "sets a property that another parameter sets too");
                }
            }
        });
        return properties;
    }

    private static Object typed(String parameter, String typeName, String text) {
        PropertyType type = Choices.find(PropertyType.class, typeName)
                .orElseThrow(() -> Call.invalid(
                        parameter, "must end in the name, or in one of " + List.of(PropertyType.values())));
        try {
            return type.parse(text);
        } catch (IllegalArgumentException e) {
            throw Call.invalid(parameter, "needs a value of the type " + type + ", not " + Fields.quote(text));
        }
    }

    private static void setAll(Message message, Map<String, Object> properties) throws JMSException {
        try {
            for (var property : properties.entrySet()) {
                message.setObjectProperty(property.getKey(), property.getValue());
            }
        } catch (IllegalArgumentException badName) {
            throw Problem.badRequest(String.valueOf(badName.getMessage()));
        }
    }

    /** A repeat may spell the queue's name in another way, and belong to another trace. */
    private static String fingerprint(Call call, byte[] body) {
        Map<String, String> request = new TreeMap<>(call.parameters());
        request.remove("name");
        request.put("Content-Type", call.header("Content-Type").orElse(""));
        return Digests.of(Views.of(request).toString(), body);
    }
}
