package dev.waybill.jms.trace;

import dev.waybill.api.TraceContext;
import dev.waybill.jms.error.FailureText;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that touches OpenTelemetry, so that nothing else needs its classes. Spans follow its messaging conventions. */
final class Spans {
    private final Tracer tracer;
    private final String queue;

    private Spans(Tracer tracer, String queue) {
        this.tracer = tracer;
        this.queue = queue;
    }

    static @Nullable Spans of(Function<Class<?>, @Nullable Object> beans, String queue) {
        return beans.apply(OpenTelemetry.class) instanceof OpenTelemetry telemetry
                ? new Spans(telemetry.getTracer("dev.waybill"), queue)
                : null;
    }

    /** The current span, unless there is none or it only stands for the delivery's trace. */
    static @Nullable TraceContext currentOr(@Nullable TraceContext delivering, BooleanSupplier spansAreReal) {
        Context context = Context.current();
        SpanContext span = Span.fromContext(context).getSpanContext();
        if (!span.isValid()
                || (delivering != null && delivering.parentId().equals(span.getSpanId()))
                || !spansAreReal.getAsBoolean()) {
            return delivering;
        }
        Map<String, String> headers = new HashMap<>();
        W3CTraceContextPropagator.getInstance()
                .inject(context, headers, (unused, name, text) -> headers.put(name, text));
        return TraceContext.parse(headers.get(TraceContext.PARENT), headers.get(TraceContext.STATE))
                .orElse(delivering);
    }

    /** Spans that the application starts by its own means become children of the sender's. */
    static void runWithin(TraceContext trace, Message message, MessageListener listener) {
        runIn(contextOf(trace), message, listener);
    }

    void record(@Nullable TraceContext trace, Message message, MessageListener listener) {
        Context parent = trace == null ? Context.root() : contextOf(trace);
        SpanBuilder builder = tracer.spanBuilder("process " + queue)
                .setSpanKind(SpanKind.CONSUMER)
                .setParent(parent)
                .setAttribute("messaging.system", "waybill")
                .setAttribute("messaging.operation.name", "process")
                .setAttribute("messaging.operation.type", "process")
                .setAttribute("messaging.destination.name", queue)
                .setAttribute("messaging.message.id", idOf(message));
        if (trace != null) {
            builder.addLink(Span.fromContext(parent).getSpanContext());
        }
        Span span = builder.startSpan();
        try {
            runIn(parent.with(span), message, listener);
        } catch (RuntimeException | Error e) {
            // Its text may quote the message, and stays with the dead letter.
            span.setStatus(StatusCode.ERROR)
                    .setAttribute("error.type", FailureText.rootOf(e).getClass().getName());
            throw e;
        } finally {
            span.end();
        }
    }

    @SuppressWarnings("try") // The scope is only closed.
    private static void runIn(Context context, Message message, MessageListener listener) {
        try (Scope unused = context.makeCurrent()) {
            listener.onMessage(message);
        }
    }

    private static Context contextOf(TraceContext trace) {
        return W3CTraceContextPropagator.getInstance().extract(Context.root(), trace.headers(), new Headers());
    }

    private static String idOf(Message message) {
        try {
            return message.getJMSMessageID();
        } catch (JMSException e) {
            throw new IllegalStateException("A delivered message has an id", e);
        }
    }

    private static final class Headers implements TextMapGetter<Map<String, String>> {
        @Override
        public Iterable<String> keys(Map<String, String> headers) {
            return headers.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, String> headers, String name) {
            return headers == null ? null : headers.get(name);
        }
    }
}
