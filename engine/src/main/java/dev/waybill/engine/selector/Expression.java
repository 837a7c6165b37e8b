package dev.waybill.engine.selector;

import org.jspecify.annotations.Nullable;

/**
 * A part of a selector.
 *
 * @param identifier the name, if it is a bare identifier
 * @param requiredCorrelationId a correlation id without which it cannot be true
 */
record Expression(
        Type type,
        Evaluation evaluation,
        @Nullable String identifier,
        @Nullable String requiredCorrelationId) {

    /** What is known of the value before there is a message. */
    enum Type {
        BOOLEAN,
        NUMBER,
        STRING,
        ANY
    }

    interface Fields {
        @Nullable
        Object get(String name);
    }

    /** Gives null for SQL's NULL and for 'unknown'. */
    interface Evaluation {
        @Nullable
        Object in(Fields fields);
    }

    static Expression of(Type type, Evaluation evaluation) {
        return new Expression(type, evaluation, null, null);
    }

    static Expression constant(Type type, Object value) {
        return of(type, fields -> value);
    }

    static Expression field(String name) {
        return new Expression(Type.ANY, fields -> fields.get(name), name, null);
    }

    @Nullable
    Object valueIn(Fields fields) {
        return evaluation.in(fields);
    }

    Expression requiring(@Nullable String correlationId) {
        return new Expression(type, evaluation, identifier, correlationId);
    }
}
