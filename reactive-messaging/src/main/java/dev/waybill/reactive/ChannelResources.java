package dev.waybill.reactive;

import jakarta.jms.ConnectionFactory;
import java.util.concurrent.ThreadFactory;

/**
 * What channels take from the server as the application starts. Outside a server, as in a unit test, supply a CDI
 * alternative.
 */
public interface ChannelResources {
    /** The factory that a channel's {@code connection-factory} setting names. */
    ConnectionFactory connectionFactory(String name);

    ThreadFactory threads();
}
