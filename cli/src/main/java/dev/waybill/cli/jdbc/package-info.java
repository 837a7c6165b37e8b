/** The data sources from the settings, as Payara's connection pools use them. */
@NullMarked
package dev.waybill.cli.jdbc;

import org.jspecify.annotations.NullMarked;
