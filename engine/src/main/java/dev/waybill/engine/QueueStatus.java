package dev.waybill.engine;

/**
 * A queue at one moment.
 *
 * @param depth its messages, whether ready, waiting or in a consumer's hands
 * @param dropped messages that have expired since the engine started without becoming dead letters
 */
public record QueueStatus(long depth, int consumers, long dropped) {}
