package dev.waybill.engine.message;

/**
 * The sender's signature over a message.
 *
 * @param certificate the fingerprint of the sender's certificate
 * @param acceptedAt when the engine took the message
 * @param cms detached CMS in DER
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Signature(String certificate, long acceptedAt, byte[] cms) {}
