"""What the tests of ops share: operands of every dtype and layout, and ways to judge a result."""
