on:
  schedule:
    - cron: "0 3 * * *"
  pull_request:
jobs:
  devices:
    name: Test on devices
    strategy:
      matrix:
        device: [phone]
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v6
      - name: Run the suite
        run: ./test.sh ${{ matrix.device }}
  report:
    needs: devices
    if: always()
    runs-on: ubuntu-slim
    steps:
      - run: echo "The suite ended in ${{ needs.devices.result }}"
