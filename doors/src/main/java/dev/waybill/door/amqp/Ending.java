package dev.waybill.door.amqp;

/** How a link ends. */
enum Ending {
    /** The client has closed it, which also deletes a durable subscription. */
    CLOSED,
    /** In good order: by the client, with its session or connection, or by the server. */
    DETACHED,
    /** The client has gone without a word, perhaps because of the message that it had. */
    VANISHED
}
