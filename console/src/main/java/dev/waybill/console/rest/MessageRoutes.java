package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.Lease;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.console.json.Views;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Sending, browsing and receiving. None of them creates a queue. */
final class MessageRoutes {
    private static final int BODY_BYTES = 64 << 20;
    private static final int BROWSED_BODY_BYTES = 64 << 10;
    private static final long DEFAULT_PAGE = 100;
    private static final long LARGEST_PAGE = 1000;
    private static final long LONGEST_WAIT_SECONDS = 300;
    private static final long DEFAULT_LEASE_SECONDS = 30;
    private static final long LONGEST_LEASE_SECONDS = 3600;

    /** The engine alone writes these properties, so a sender's own never reach a header. */
    private static final Map<String, String> STAMPS = Map.of(
            "JMSXDeliveryCount",
            "Waybill-Delivery-Count",
            "JMSXUserID",
            "Waybill-Sender",
            Keys.SIGNER,
            "Waybill-Signer");

    private final Leases leases;

    MessageRoutes(Leases leases) {
        this.leases = leases;
    }

    List<Route> all() {
        return List.of(
                Route.of("POST /queues/{name}/messages", MessageRoutes::send),
                Route.of("GET /queues/{name}/messages?limit&content", MessageRoutes::browse),
                Route.waiting("POST /queues/{name}/receive?wait&lease", this::receive),
                Route.of("DELETE /leases/{id}", call -> {
                    leases.take(call.waybill(), call.required("id")).acknowledge();
                    return Reply.NO_CONTENT;
                }),
                Route.of("POST /leases/{id}/release", call -> {
                    leases.take(call.waybill(), call.required("id")).putBack();
                    return Reply.NO_CONTENT;
                }));
    }

    private static Reply send(Call call) throws IOException {
        DestinationInfo target = call.waybill().describe(call.required("name"), Right.SEND);
        byte[] body = call.body(BODY_BYTES);
        try (JMSContext jms = call.waybill().connectionFactory().createContext()) {
            Message message = Payload.toMessage(jms, call.header("Content-Type"), body);
            jms.createProducer()
                    .send(target.topic() ? jms.createTopic(target.name()) : jms.createQueue(target.name()), message);
            return Reply.json(201, Map.of("id", message.getJMSMessageID()));
        } catch (JMSException e) {
            throw unchecked(e);
        }
    }

    /** The page is written as it is read, so that it is never all in memory. */
    private static Reply browse(Call call) {
        String queue =
                call.waybill().describe(call.required("name"), Right.BROWSE).name();
        boolean content = call.flag("content")
                .orElseGet(() -> call.waybill().rights(queue).contains(Right.READ_CONTENT));
        long limit = call.number("limit", 1, LARGEST_PAGE).orElse(DEFAULT_PAGE);
        return Reply.of(200, "application/json", out -> {
            try (Stream<Message> messages = call.waybill().browse(queue, content)) {
                Iterator<Message> page = messages.limit(limit).iterator();
                out.write('[');
                for (String comma = ""; page.hasNext(); comma = ",") {
                    out.write((comma + view(page.next(), content)).getBytes(UTF_8));
                }
                out.write(']');
            } catch (JMSException e) {
                throw unchecked(e);
            }
        });
    }

    private CompletableFuture<Reply> receive(Call call) {
        String queue =
                call.waybill().describe(call.required("name"), Right.RECEIVE).name();
        Duration wait =
                Duration.ofSeconds(call.number("wait", 0, LONGEST_WAIT_SECONDS).orElse(0L));
        Duration term = Duration.ofSeconds(
                call.number("lease", 1, LONGEST_LEASE_SECONDS).orElse(DEFAULT_LEASE_SECONDS));
        return leases.receive(call.waybill(), queue, wait)
                .thenApply(received -> received.map(lease -> handOver(call, queue, lease, term))
                        .orElse(Reply.NO_CONTENT));
    }

    private Reply handOver(Call call, String queue, Lease lease, Duration term) {
        try {
            Message message = lease.message();
            Payload payload = Payload.of(message)
                    .orElseThrow(
                            () -> new Problem(
                                    406,
                                    "OBJECT_MESSAGE",
                                    "The next message is an ObjectMessage, which only JMS can receive. It has used an attempt"));
            Reply reply = Reply.of(200, payload.type, out -> out.write(payload.bytes))
                    .with("Content-Disposition", "attachment")
                    .with("Waybill-Message-Id", headerSafe(message.getJMSMessageID()));
            for (var stamp : STAMPS.entrySet()) {
                String value = message.getStringProperty(stamp.getKey());
                reply = value == null ? reply : reply.with(stamp.getValue(), headerSafe(value));
            }
            String id = leases.hold(call.waybill(), queue, lease, payload.bytes.length, term);
            return reply.with("Location", Targets.BASE + "/leases/" + id);
        } catch (JMSException e) {
            lease.fail(e);
            throw unchecked(e);
        } catch (RuntimeException | Error e) {
            lease.fail(e);
            throw e;
        }
    }

    private static JsonObject view(Message message, boolean content) throws JMSException {
        JsonObjectBuilder view = Views.object()
                .add("id", message.getJMSMessageID())
                .add("sentAt", Instant.ofEpochMilli(message.getJMSTimestamp()).toString())
                .add("priority", message.getJMSPriority())
                .add("correlationId", Views.of(message.getJMSCorrelationID()))
                .add("sender", Views.of(message.getStringProperty("JMSXUserID")))
                .add("signer", Views.of(message.getStringProperty(Keys.SIGNER)));
        if (content) {
            JsonObjectBuilder properties = Views.object();
            for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
                String name = names.nextElement().toString();
                properties.add(name, Views.of(message.getObjectProperty(name)));
            }
            view.add("properties", properties);
            Optional<Payload> payload = Payload.of(message);
            payload.ifPresent(body -> addBody(view, body));
        }
        return view.build();
    }

    private static void addBody(JsonObjectBuilder view, Payload payload) {
        byte[] shown = Arrays.copyOf(payload.bytes, Math.min(payload.bytes.length, BROWSED_BODY_BYTES));
        view.add("contentType", payload.type)
                .add("sizeBytes", payload.bytes.length)
                .add("truncated", shown.length < payload.bytes.length)
                .add(payload.text ? "body" : "bodyBase64", Views.of(payload.text ? new String(shown, UTF_8) : shown));
    }

    private static String headerSafe(String text) {
        return Targets.encode(text).replace("%3A", ":").replace("%2F", "/").replace("%40", "@");
    }

    private static JMSRuntimeException unchecked(JMSException failure) {
        return new JMSRuntimeException(failure.getMessage(), failure.getErrorCode(), failure);
    }
}
