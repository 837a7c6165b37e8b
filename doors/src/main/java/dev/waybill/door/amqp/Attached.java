package dev.waybill.door.amqp;

import org.apache.qpid.protonj2.types.transport.ErrorCondition;

/** The server's end of a link. */
interface Attached {
    /** Gives back all that it holds. It is called once, and does nothing to the link itself. */
    void end(Ending how);

    /** Ends a link from the server's side. */
    interface Dismissal {
        void dismiss(ErrorCondition why);
    }
}
