package dev.waybill.reactive;

/** Comes with the ack of an outgoing message, in the metadata that {@code Message.withAckWithMetadata} is given. */
public record SentMetadata(String messageId) {}
