/** The names that reach a queue: plain ones, their suffixes, and MSMQ's forms. */
@NullMarked
package dev.waybill.engine.names;

import org.jspecify.annotations.NullMarked;
