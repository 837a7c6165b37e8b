/** The {@code waybill} command, which runs stock Payara Micro in its own process. */
@NullMarked
package dev.waybill.cli;

import org.jspecify.annotations.NullMarked;
