/** Carries the network's frames as mail: out by SMTP, and in by IMAP. */
@NullMarked
package dev.waybill.door.mail;

import org.jspecify.annotations.NullMarked;
