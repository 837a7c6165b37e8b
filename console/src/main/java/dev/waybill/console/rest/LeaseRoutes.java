package dev.waybill.console.rest;

import dev.waybill.api.Lease;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Receiving, which never creates a queue, and settling what was received. */
final class LeaseRoutes {
    private static final long LONGEST_WAIT_SECONDS = 300;
    private static final long DEFAULT_LEASE_SECONDS = 30;
    private static final long LONGEST_LEASE_SECONDS = 3600;
    private static final String DELIVERY_COUNT = "JMSXDeliveryCount";

    /** The engine alone writes these properties, so a sender's own never reach a header. */
    private static final Map<String, String> STAMPS = Map.of(
            DELIVERY_COUNT, "Waybill-Delivery-Count", "JMSXUserID", "Waybill-Sender", Keys.SIGNER, "Waybill-Signer");

    private final Leases leases;

    private enum Format {
        BODY,
        JSON
    }

    /** A caller's reason, which a dead letter quotes with no class's name before it. */
    private static final class Reported extends Exception {
        private static final long serialVersionUID = 1L;

        Reported(String reason) {
            super(reason, null, false, false);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // The name is what must go.
        public String toString() {
            return String.valueOf(getMessage());
        }
    }

    LeaseRoutes(Leases leases) {
        this.leases = leases;
    }

    List<Route> all() {
        return List.of(
                Route.waiting("POST /queues/{name}/receive?wait&lease&selector&format", this::receive),
                Route.of("DELETE /leases/{id}", call -> settle(call, Lease::acknowledge)),
                Route.of("POST /leases/{id}/release", call -> settle(call, Lease::putBack)),
                Route.of("POST /leases/{id}/fail", call -> {
                    String reason = call.fields("reason")
                            .text("reason")
                            .filter(text -> !text.isBlank())
                            .orElse("The receiver gave no reason");
                    return settle(call, lease -> lease.fail(new Reported(reason.strip())));
                }));
    }

    private Reply settle(Call call, Consumer<Lease> outcome) {
        outcome.accept(leases.take(call.waybill(), call.required("id")));
        return Reply.NO_CONTENT;
    }

    private CompletableFuture<Reply> receive(Call call) {
        String queue =
                call.waybill().describe(call.required("name"), Right.RECEIVE).name();
        Duration wait =
                Duration.ofSeconds(call.number("wait", 0, LONGEST_WAIT_SECONDS).orElse(0L));
        Duration term = Duration.ofSeconds(
                call.number("lease", 1, LONGEST_LEASE_SECONDS).orElse(DEFAULT_LEASE_SECONDS));
        Format format = call.choice("format", Format.class).orElse(Format.BODY);
        return leases.receive(call.waybill(), queue, call.text("selector").orElse(null), wait)
                .thenApply(received -> received.map(lease -> handOver(call.waybill(), queue, lease, term, format))
                        .orElse(Reply.NO_CONTENT));
    }

    private Reply handOver(Waybill caller, String queue, Lease lease, Duration term, Format format) {
        try {
            Message message = lease.message();
            Payload payload = Payload.of(message)
                    .orElseThrow(
                            () -> new Problem(
                                    406,
                                    "OBJECT_MESSAGE",
                                    "The next message is an ObjectMessage, which only JMS can receive. It has used an attempt"));
            String id = UUID.randomUUID().toString();
            Reply reply = format == Format.BODY
                    ? payload.asAttachment()
                    : MessageJson.withWholeBody(
                            MessageJson.of(message, Optional.of(payload), MessageJson.Detail.PROPERTIES)
                                    .add("deliveryCount", message.getIntProperty(DELIVERY_COUNT))
                                    .add("lease", id),
                            payload);
            reply = stamped(reply, message).with("Location", Targets.BASE + "/leases/" + id);
            leases.hold(id, caller, queue, lease, payload.bytes.length, term);
            return reply;
        } catch (JMSException e) {
            lease.fail(e);
            throw Payload.unchecked(e);
        } catch (RuntimeException | Error e) {
            lease.fail(e);
            throw e;
        }
    }

    private static Reply stamped(Reply plain, Message message) throws JMSException {
        Reply reply = plain.with("Waybill-Message-Id", headerSafe(message.getJMSMessageID()));
        for (var stamp : STAMPS.entrySet()) {
            String value = message.getStringProperty(stamp.getKey());
            reply = value == null ? reply : reply.with(stamp.getValue(), headerSafe(value));
        }
        return reply;
    }

    private static String headerSafe(String text) {
        return Targets.encode(text).replace("%3A", ":").replace("%2F", "/").replace("%40", "@");
    }
}
