"""The code in this workforce that may run. Written by `tandem gen`: do not edit."""

from tandem.packages import load_blocks, load_kinds

kinds = load_kinds(__file__, ["desk"])
seat_blocks = load_blocks(__file__, {})
package_blocks = load_blocks(__file__, {
    "teams/support/packages/refunds": [
        "issue-refund",
        "lookup-invoice"
    ]
})
