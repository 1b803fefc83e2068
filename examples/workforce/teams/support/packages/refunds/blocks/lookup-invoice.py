from tandem.packages import Context, block


@block(name="lookup-invoice")
def lookup_invoice(invoice_id: str, context: Context) -> str:
    """Get an invoice's item, total and refunds so far."""
    query = "SELECT item, total, refunded FROM invoices WHERE id = ?"
    row = context.stores["invoices"].execute(query, (invoice_id.upper(),)).fetchone()
    if row is None:
        raise LookupError(f"there is no invoice {invoice_id}")
    return f"{invoice_id}: {row[0]}, total ${row[1]:.2f}, refunded ${row[2]:.2f}"
