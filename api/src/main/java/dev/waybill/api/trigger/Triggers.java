package dev.waybill.api.trigger;

import java.util.List;

/** The stored triggers. Changing somebody else's needs {@code configure} on its queue. Changes are durable on return, and audited. */
public interface Triggers {
    /**
     * Creates or replaces a trigger, which from then on acts as the caller. The caller needs the rights that it will use.
     * Putting the same one again changes nothing.
     */
    void put(Trigger trigger);

    /** Its owner stays the same. Messages in hand are finished. */
    void setEnabled(String name, boolean enabled);

    /** Returns whether there was one. Messages in hand are finished. */
    boolean remove(String name);

    /** The caller's own, and those on queues that the caller may configure, by name. */
    List<TriggerStatus> list();

    /**
     * Gives the caller's own triggers, and nobody else's, a handler. They pause while one that they name is missing. Of two
     * with one name, as during a redeployment, the later is called.
     */
    Registration register(String handlerName, TriggerHandler handler);

    interface Registration extends AutoCloseable {
        /** Waits up to 30 seconds for calls that are under way. */
        @Override
        void close();
    }
}
